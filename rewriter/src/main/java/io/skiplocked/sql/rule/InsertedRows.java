package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Atomic;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.Values;
import org.jspecify.annotations.Nullable;

/** An INSERT that returns its rows, on targets where INSERT cannot. */
public final class InsertedRows {
    private InsertedRows() {}

    public static Step plan(Insert statement, Translation translation, Ordinary typed) throws SQLException {
        List<SelectItem<?>> outputs = statement.getReturningClause();
        Trees.find(outputs, Column.class).forEach(column -> column.setTable(null));
        outputs.replaceAll(
                item -> item.getExpression() instanceof AllColumns ? new SelectItem<>(new AllColumns()) : item);
        Insert insert = Rules.translate(Rules.hideLease(statement, translation), translation);
        Target target = translation.target;
        if (target.has(Target.Feature.INSERT_RETURNING)) {
            return typed.withSql(translation.spell(insert));
        }
        String columns = Nodes.commas(outputs);
        insert.setReturningClause(null);
        if (target.has(Target.Feature.FINAL_TABLE)) {
            return typed.withSql(translation.spell("SELECT " + columns + " FROM FINAL TABLE (" + insert + ")"));
        }
        String query = "SELECT " + columns + " FROM " + insert.getTable() + " WHERE " + sameKeys(insert, translation);
        return new Atomic(List.of(typed.withSql(translation.spell(insert))), typed.withSql(translation.spell(query)));
    }

    /** Finds the new rows by the keys that the statement gives them, or that the server counts out. */
    private static String sameKeys(Insert insert, Translation translation) throws SQLException {
        TableInfo table = translation.table(
                insert.getTable().getSchemaName(), insert.getTable().getName());
        if (table == null) {
            throw Refusal.noSuchTable(Neutral.identifier(insert.getTable().getName()));
        }
        IndexInfo key = table.key();
        if (key == null || !(insert.getSelect() instanceof Values)) {
            throw refusal(translation);
        }
        List<String> names = new Scope(translation).enter(insert).insertedColumns();
        List<ExpressionList<?>> rows = Nodes.rows((Values) insert.getSelect());
        StringJoiner any = new StringJoiner(" OR ");
        for (int row = 0; row < rows.size(); row++) {
            StringJoiner all = new StringJoiner(" AND ");
            for (ColumnInfo column : key.columns) {
                int position = names.indexOf(column.name.toUpperCase(Locale.ROOT));
                Expression given = position < 0 || position >= rows.get(row).size()
                        ? null
                        : rows.get(row).get(position);
                all.add(Neutral.name(column.name) + " = " + value(given, column, row, translation));
            }
            any.add(all.toString());
        }
        return any.toString();
    }

    private static String value(@Nullable Expression given, ColumnInfo column, int row, Translation translation)
            throws SQLException {
        if (given == null && column.is(ColumnInfo.Trait.COUNTED)) {
            return "LAST_INSERT_ID() + " + row + " * @@auto_increment_increment";
        }
        Expression bare = given == null ? null : Nodes.bare(given);
        if (bare instanceof JdbcParameter || bare instanceof LongValue || bare instanceof StringValue) {
            return bare.toString();
        }
        throw refusal(translation);
    }

    private static SQLException refusal(Translation translation) {
        return Refusal.untranslatable(
                "an INSERT that returns rows whose keys are not known beforehand, on " + translation.target.name,
                "Insert VALUES whose key is a marker, a literal, a sequence value or AUTO_INCREMENT");
    }
}
