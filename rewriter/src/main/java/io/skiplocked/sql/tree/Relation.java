package io.skiplocked.sql.tree;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.text.Neutral;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** A table, view or subquery as one query block sees it. */
public final class Relation {
    public final FromItem item;
    /** Null unless it is a table or view that the catalog knows. */
    public final @Nullable TableInfo table;
    /** Null unless it is a subquery or a common table expression. */
    public final @Nullable Select query;

    private final List<String> columnNames;
    private final Scope outer;
    boolean optional;

    Relation(FromItem item, @Nullable TableInfo table, @Nullable Select query, List<String> columnNames, Scope outer) {
        this.item = item;
        this.table = table;
        this.query = query;
        this.columnNames = columnNames;
        this.outer = outer;
    }

    /** Whether an outer join may leave it without a row. */
    public boolean isOptional() {
        return optional;
    }

    /** The neutral name that qualifies its columns; empty for a subquery without an alias. */
    public String alias() {
        return aliasOf(item);
    }

    public static String aliasOf(FromItem item) {
        if (item.getAlias() != null) {
            return item.getAlias().getName();
        }
        return item instanceof Table ? ((Table) item).getName() : "";
    }

    public boolean isNamed(String name) {
        return Nodes.upper(alias()).equals(Nodes.upper(name));
    }

    /** A reference to one of its columns, by neutral name. */
    public Column reference(String column) {
        return new Column(alias().isEmpty() ? null : new Table(alias()), column);
    }

    /** The columns that {@code *} stands for, as select items. */
    public List<SelectItem<?>> allColumns() throws SQLException {
        List<SelectItem<?>> items = new ArrayList<>();
        if (table != null) {
            table.visibleColumns().forEach(column -> items.add(new SelectItem<>(reference(Neutral.name(column.name)))));
            return items;
        }
        for (SelectItem<?> output : outputs()) {
            String label = Nodes.label(output);
            if (label == null) {
                throw Refusal.untranslatable(
                        "* over an inline view with an unnamed column", "Give that column an alias");
            }
            items.add(new SelectItem<>(reference(label)));
        }
        if (items.isEmpty()) {
            throw Refusal.of(
                    "the columns of " + Neutral.identifier(alias()) + " are unknown",
                    "Check the name, or list the columns");
        }
        return items;
    }

    /** A subquery's select items with every {@code *} written out, under the names seen outside. */
    public List<SelectItem<?>> outputs() throws SQLException {
        PlainSelect block = Nodes.firstBlock(query);
        List<SelectItem<?>> outputs =
                block == null ? new ArrayList<>() : outer.enter(block).expand(block.getSelectItems());
        for (int i = 0; i < Math.min(outputs.size(), columnNames.size()); i++) {
            outputs.set(i, new SelectItem<>(outputs.get(i).getExpression(), new Alias(columnNames.get(i))));
        }
        return outputs;
    }

    /** The expression behind a subquery's column, or null. */
    public @Nullable Expression output(String name) throws SQLException {
        return outputs().stream()
                .filter(output ->
                        Nodes.upper(Objects.toString(Nodes.label(output), "")).equals(Nodes.upper(name)))
                .<Expression>map(SelectItem::getExpression)
                .findFirst()
                .orElse(null);
    }

    /** The column of that neutral name, or null if it has none or is unknown. */
    public @Nullable ColumnInfo column(String name) throws SQLException {
        if (table != null) {
            return table.column(outer.translation.stored(name));
        }
        PlainSelect block = Nodes.firstBlock(query);
        if (block == null) {
            return null;
        }
        Scope inside = outer.enter(block);
        for (SelectItem<?> output : columnNames.isEmpty() ? block.getSelectItems() : outputs()) {
            String label = Nodes.label(output);
            if (label != null && Nodes.upper(label).equals(Nodes.upper(name))) {
                boolean nullable =
                        !Nodes.bare(requireNonNull(query)).equals(block) || inside.isNullable(output.getExpression());
                return new ColumnInfo(
                        outer.translation.stored(label),
                        ValueTypes.of(output.getExpression(), inside),
                        "",
                        nullable ? Set.of(ColumnInfo.Trait.NULLABLE) : Set.of());
            }
            for (Relation relation : inside.coveredBy(output.getExpression())) {
                ColumnInfo column = relation.column(name);
                if (column != null) {
                    return relation.optional
                            ? new ColumnInfo(
                                    column.name, column.type, column.typeName, Set.of(ColumnInfo.Trait.NULLABLE))
                            : column;
                }
            }
        }
        return null;
    }
}
