package io.skiplocked.sql.tree;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.text.Neutral;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.WithItem;
import net.sf.jsqlparser.statement.update.Update;
import org.jspecify.annotations.Nullable;

/** The relations that a node's column names can refer to, innermost block first. */
public final class Scope {
    public final Translation translation;

    private final @Nullable Scope parent;
    private final @Nullable Object block;
    private final List<WithItem<?>> commonTables;
    private @Nullable List<Relation> relations;

    public Scope(Translation translation) {
        this(translation, null, null, List.of());
    }

    private Scope(
            Translation translation, @Nullable Scope parent, @Nullable Object block, List<WithItem<?>> commonTables) {
        this.translation = translation;
        this.parent = parent;
        this.block = block;
        this.commonTables = commonTables;
    }

    /** The scope inside a node: a new one if it is a query or a change, else this one. */
    public Scope enter(Object node) {
        if (node instanceof Statement && node != block) {
            return new Scope(translation, this, node, commonTables(node));
        }
        return this;
    }

    /** The common table expressions that a query or change defines. */
    public static List<WithItem<?>> commonTables(Object node) {
        if (node instanceof Select) {
            return Nodes.orEmpty(((Select) node).getWithItemsList());
        }
        if (node instanceof Update) {
            return Nodes.orEmpty(((Update) node).getWithItemsList());
        }
        if (node instanceof Insert) {
            return Nodes.orEmpty(((Insert) node).getWithItemsList());
        }
        return node instanceof Delete ? Nodes.orEmpty(((Delete) node).getWithItemsList()) : List.of();
    }

    /** Whether no other block lies around this one. */
    public boolean isOutermost() {
        return parent == null || parent.block == null;
    }

    /** The innermost query or change. */
    public @Nullable Object block() {
        return block;
    }

    /** The columns that the INSERT around this block fills, in upper case. */
    public List<String> insertedColumns() throws SQLException {
        if (!(block instanceof Insert)) {
            return parent == null ? List.of() : parent.insertedColumns();
        }
        TableInfo table = relations().get(0).table;
        Stream<String> names = ((Insert) block).getColumns() != null
                ? ((Insert) block).getColumns().stream().map(Column::getColumnName)
                : table == null
                        ? Stream.empty()
                        : table.visibleColumns().stream().map(column -> Neutral.name(column.name));
        return names.map(Nodes::upper).collect(toList());
    }

    /** The relations of the innermost block. */
    public List<Relation> relations() throws SQLException {
        if (relations == null) {
            List<Relation> found = new ArrayList<>();
            if (block instanceof PlainSelect) {
                add(((PlainSelect) block).getFromItem(), ((PlainSelect) block).getJoins(), found);
            } else if (block instanceof Update) {
                add(((Update) block).getTable(), ((Update) block).getStartJoins(), found);
                add(((Update) block).getFromItem(), ((Update) block).getJoins(), found);
            } else if (block instanceof Delete) {
                add(((Delete) block).getTable(), ((Delete) block).getJoins(), found);
                for (FromItem used : Nodes.orEmpty(((Delete) block).getUsingFromItemList())) {
                    add(used, null, found);
                }
            } else if (block instanceof Insert) {
                add(((Insert) block).getTable(), null, found);
            } else if (block instanceof Merge) {
                add(((Merge) block).getTable(), null, found);
                add(((Merge) block).getFromItem(), null, found);
            }
            relations = found;
        }
        return relations;
    }

    private void add(@Nullable FromItem item, @Nullable List<Join> joins, List<Relation> found) throws SQLException {
        int first = found.size();
        if (item instanceof ParenthesedFromItem) {
            add(((ParenthesedFromItem) item).getFromItem(), ((ParenthesedFromItem) item).getJoins(), found);
        } else if (item != null) {
            found.add(relation(item));
        }
        for (Join join : Nodes.orEmpty(joins)) {
            int joined = found.size();
            add(join.getFromItem(), null, found);
            for (int i = first; i < found.size(); i++) {
                found.get(i).optional |= join.isFull() || (i < joined ? join.isRight() : join.isLeft());
            }
        }
    }

    private Relation relation(FromItem item) throws SQLException {
        Scope outer = new Scope(translation, parent, null, commonTables);
        if (!(item instanceof Table)) {
            List<String> names = item.getAlias() == null
                    ? List.of()
                    : Nodes.orEmpty(item.getAlias().getAliasColumns()).stream()
                            .map(column -> column.name)
                            .collect(toList());
            return new Relation(item, null, item instanceof Select ? (Select) item : null, names, outer);
        }
        Table table = (Table) item;
        WithItem<?> common = commonTable(table);
        if (common == null && Nodes.upper(table.getName()).equals("DUAL")) {
            return new Relation(item, null, null, List.of(), outer);
        }
        if (common == null) {
            return new Relation(
                    item, translation.table(table.getSchemaName(), table.getName()), null, List.of(), outer);
        }
        Select query = common.getParenthesedStatement() instanceof Select ? common.getSelect() : null;
        List<String> names = Nodes.orEmpty(common.getWithItemList()).stream()
                .map(Object::toString)
                .collect(toList());
        return new Relation(item, null, query, names, outer.enter(query == null ? this : query));
    }

    /** The common table expression that a table name refers to, if any. None refers to itself. */
    public @Nullable WithItem<?> commonTable(Table table) {
        for (Scope scope = this; scope != null && table.getSchemaName() == null; scope = scope.parent) {
            for (WithItem<?> common : scope.commonTables) {
                if (isInside(common.getParenthesedStatement())) {
                    break;
                }
                if (Nodes.upper(common.getAliasName()).equals(Nodes.upper(table.getName()))) {
                    return common;
                }
            }
        }
        return null;
    }

    private boolean isInside(Object node) {
        return node == block || (parent != null && parent.isInside(node));
    }

    /** The relation of that name, in this block or one around it. */
    public @Nullable Relation named(String alias) throws SQLException {
        for (Relation relation : relations()) {
            if (relation.isNamed(alias)) {
                return relation;
            }
        }
        return parent == null ? null : parent.named(alias);
    }

    /** The relation that a column belongs to, or null if that is unknown. */
    public @Nullable Relation owner(Column column) throws SQLException {
        if (column.getTable() != null && column.getTable().getName() != null) {
            return named(column.getTable().getName());
        }
        for (Relation relation : relations()) {
            boolean rowId = relations().size() == 1
                    && (Nodes.isPseudoColumn(column, "ROWID") || Nodes.isPseudoColumn(column, "CTID"));
            if (rowId || relation.column(column.getColumnName()) != null) {
                return relation;
            }
        }
        return parent == null ? null : parent.owner(column);
    }

    /** What is known about an expression, if it is just a column. */
    public @Nullable ColumnInfo column(Expression expression) throws SQLException {
        Expression bare = Nodes.bare(expression);
        Relation owner = bare instanceof Column ? owner((Column) bare) : null;
        return owner == null ? null : owner.column(((Column) bare).getColumnName());
    }

    public boolean isNullable(Expression expression) throws SQLException {
        Expression bare = Nodes.bare(expression);
        ColumnInfo column = column(bare);
        if (column != null) {
            return column.is(ColumnInfo.Trait.NULLABLE) || requireNonNull(owner((Column) bare)).optional;
        }
        return !(bare instanceof LongValue
                || bare instanceof DoubleValue
                || (bare instanceof Function && Nodes.name((Function) bare).equals("COUNT")));
    }

    /** Whether a condition needs no subquery and no relation but one. */
    public boolean concernsOnly(Expression condition, FromItem relation) throws SQLException {
        for (Column column : Trees.find(condition, Column.class)) {
            Relation owner = owner(column);
            if (owner == null ? relations().size() > 1 : !owner.item.equals(relation)) {
                return false;
            }
        }
        return !Nodes.hasSubquery(condition);
    }

    /** The select item's expression that a term of ORDER BY names by position or alias, or null. */
    public @Nullable Expression selectedBy(OrderByElement term) throws SQLException {
        List<SelectItem<?>> items = block instanceof PlainSelect ? ((PlainSelect) block).getSelectItems() : List.of();
        Expression sorted = term.getExpression();
        if (sorted instanceof LongValue) {
            long position = ((LongValue) sorted).getValue();
            List<SelectItem<?>> expanded = expand(items);
            return position < 1 || position > expanded.size()
                    ? null
                    : expanded.get((int) position - 1).getExpression();
        }
        if (sorted instanceof Column && ((Column) sorted).getTable() == null) {
            String name = Nodes.upper(((Column) sorted).getColumnName());
            for (SelectItem<?> item : items) {
                if (name.equals(Nodes.upper(Objects.toString(Nodes.label(item), "")))) {
                    return item.getExpression();
                }
            }
        }
        return null;
    }

    /** The relations whose columns a {@code *} stands for; none for any other expression. */
    public List<Relation> coveredBy(Expression expression) throws SQLException {
        if (expression instanceof AllTableColumns) {
            Relation relation = named(((AllTableColumns) expression).getTable().getName());
            return relation == null ? List.of() : List.of(relation);
        }
        return expression instanceof AllColumns ? relations() : List.of();
    }

    /** The select items with every {@code *} written out. */
    public List<SelectItem<?>> expand(List<SelectItem<?>> items) throws SQLException {
        List<SelectItem<?>> expanded = new ArrayList<>();
        for (SelectItem<?> item : items) {
            List<Relation> covered = coveredBy(item.getExpression());
            if (covered.isEmpty()) {
                expanded.add(item);
            }
            if (covered.size() > 1 && mergesColumns()) {
                throw Refusal.untranslatable("* over a NATURAL or USING join here", "List the columns");
            }
            for (Relation relation : covered) {
                expanded.addAll(relation.allColumns());
            }
        }
        return expanded;
    }

    /** Whether a join of this block shows two tables' columns as one. */
    public boolean mergesColumns() {
        return block instanceof PlainSelect
                && Nodes.orEmpty(((PlainSelect) block).getJoins()).stream()
                        .anyMatch(join ->
                                join.isNatural() || !join.getUsingColumns().isEmpty());
    }

    /** The conditions of a filter that concern one table alone. */
    public List<Expression> ownConditions(@Nullable Expression filter, FromItem table) throws SQLException {
        List<Expression> own = new ArrayList<>();
        for (Expression condition : Nodes.conjuncts(filter)) {
            if (concernsOnly(condition, table)) {
                own.add(condition);
            }
        }
        return own;
    }
}
