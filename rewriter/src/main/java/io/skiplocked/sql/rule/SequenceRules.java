package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.SequenceName;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NextValExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Values;

/** NEXTVAL and CURRVAL. However often one row names a sequence's next value, it draws one. */
public final class SequenceRules {
    static final List<Rule> RULES = List.of(
            Rule.onWord(
                    "NEXTVAL",
                    Column.class,
                    (column, scope) -> isOf(column, "NEXTVAL") ? next(parts(column), column, scope) : null),
            Rule.onWord(
                    "CURRVAL",
                    Column.class,
                    (column, scope) -> isOf(column, "CURRVAL") ? current(parts(column), scope) : null),
            Rule.onSign(
                    statement -> statement.tokens.has("NEXT", "VALUE", "FOR"),
                    NextValExpression.class,
                    (next, scope) ->
                            scope.translation.source == Source.TARGET ? null : next(next.getNameList(), next, scope)));

    private SequenceRules() {}

    /** Whether an expression draws from a sequence. */
    static boolean draws(Object node) {
        return !Trees.find(node, NextValExpression.class).isEmpty()
                || Trees.find(node, Column.class).stream().anyMatch(column -> isOf(column, "NEXTVAL"));
    }

    /** The sequence that dotted neutral parts name, as the driver keeps it. */
    public static SequenceName emulated(List<String> parts) {
        return new SequenceName(
                parts.size() > 1 ? Neutral.identifier(parts.get(parts.size() - 2)) : "",
                Nodes.upper(parts.get(parts.size() - 1)),
                null);
    }

    /** The same as the target's own sequence is spelled, in neutral SQL. */
    public static String spelled(List<String> parts, Translation translation) throws SQLException {
        String schema = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
        String name = parts.get(parts.size() - 1);
        // MariaDB keeps a sequence as a table, whose name may mind case. Elsewhere every spelling is folded to one.
        TableInfo table = translation.target.has(Target.Feature.INNODB) ? translation.table(schema, name) : null;
        return (schema == null ? "" : schema + ".")
                + Neutral.name(table != null ? table.name : translation.target.fold(Neutral.identifier(name)));
    }

    private static Expression next(List<String> parts, Expression node, Scope scope) throws SQLException {
        Translation translation = scope.translation;
        boolean own = translation.target.template(Operation.NEXT_VALUE) != null;
        Place place = new Place(node, scope);
        // The driver draws a value that an INSERT may be asked to report, where the target reports only counted ones.
        if (!own || (!place.column.isEmpty() && translation.target.has(Target.Feature.INNODB))) {
            if (!place.single) {
                throw Refusal.untranslatable(
                        "a sequence's next value for each row of a query, on " + translation.target.name,
                        "Read the rows, and insert them in a batch");
            }
            SequenceName name = emulated(parts);
            String query =
                    own ? translation.spell("SELECT " + ofTarget(Operation.NEXT_VALUE, parts, translation)).text : null;
            return integer(
                    translation.marker(new Slot.NextValue(
                            new SequenceName(name.schema, name.name, query), place.row, place.column)),
                    scope);
        }
        Expression value = ofTarget(Operation.NEXT_VALUE, parts, translation);
        boolean again = translation.earlier(
                        List.of(
                                Objects.requireNonNullElse(scope.block(), ""),
                                place.row,
                                emulated(parts).toString()),
                        value)
                != null;
        return again ? current(parts, scope) : value;
    }

    private static Expression current(List<String> parts, Scope scope) throws SQLException {
        if (scope.translation.target.template(Operation.CURRENT_VALUE) != null) {
            return ofTarget(Operation.CURRENT_VALUE, parts, scope.translation);
        }
        SequenceName name = emulated(parts);
        return integer(
                scope.translation.marker((binder, position) -> binder.value(binder.currentValue(name), position)),
                scope);
    }

    /** An INSERT keeps the bare marker, by which it can find its rows again. */
    private static Expression integer(Expression marker, Scope scope) {
        return scope.block() instanceof Values ? marker : Spelled.of(ValueType.INTEGER, "{0}", marker);
    }

    private static Expression ofTarget(Operation operation, List<String> parts, Translation translation)
            throws SQLException {
        String name = spelled(parts, translation);
        return translation.spell(
                "a sequence",
                operation,
                ValueType.INTEGER,
                Spelled.verbatim(name),
                Nodes.text(translation.spell(name).text));
    }

    private static boolean isOf(Column column, String name) {
        return Nodes.isPseudoColumn(column, name) && column.getTable() != null;
    }

    private static List<String> parts(Column column) {
        Table sequence = column.getTable();
        return sequence.getSchemaName() == null
                ? List.of(sequence.getName())
                : List.of(sequence.getSchemaName(), sequence.getName());
    }

    /** Where in its statement a value is drawn. */
    private static final class Place {
        /** Whether the statement that the driver sends makes just one row of it. */
        boolean single;

        int row;
        String column = "";

        Place(Expression node, Scope scope) throws SQLException {
            Object block = scope.block();
            if (block instanceof PlainSelect) {
                FromItem from = ((PlainSelect) block).getFromItem();
                single = scope.translation.isRowByRow()
                        || from == null
                        || (ShapeRules.isDual(from) && scope.relations().size() == 1);
            }
            List<ExpressionList<?>> rows = block instanceof Values ? Nodes.rows((Values) block) : List.of();
            for (int i = 0; i < rows.size(); i++) {
                if (Trees.find(rows.get(i), Expression.class).contains(node)) {
                    single = true;
                    row = i;
                    List<String> columns = scope.insertedColumns();
                    int position = rows.get(i).indexOf(node);
                    column = position >= 0 && position < columns.size() ? columns.get(position) : "";
                }
            }
        }
    }
}
