package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** ROWNUM outside a claim's own block. It counts rows before they are sorted or grouped. */
final class RownumRules {
    static final List<Rule> RULES = List.of(Rule.onWord("ROWNUM", PlainSelect.class, RownumRules::select));

    private RownumRules() {}

    private static @Nullable Object select(PlainSelect select, Scope scope) throws SQLException {
        boolean numbers = Nodes.mentions(Arrays.asList(select.getSelectItems(), select.getOrderByElements()), "ROWNUM");
        if (!numbers && !Nodes.mentions(select.getWhere(), "ROWNUM")) {
            return null;
        }
        List<Expression> filter = Nodes.conjuncts(select.getWhere());
        Range first = Range.first(RowCounts.takeRownum(filter));
        select.setWhere(Nodes.and(filter));
        keepOrderOfView(select, scope);
        boolean plain =
                Nodes.grouping(select) == null && select.getOrderByElements() == null && !RowCounts.isLimited(select);
        if (numbers && !plain) {
            throw Refusal.untranslatable(
                    "ROWNUM as a column beside ORDER BY, grouping or a limit", "Select it in an inline view");
        }
        if (numbers) {
            number(select, scope);
        }
        if (plain) {
            RowCounts.setRange(select, first, scope.translation);
        } else if ((scope.relations().size() == 1 && scope.isOutermost()) || !countUpTo(select, first, scope)) {
            pickFirst(select, first, scope);
        }
        return null;
    }

    /** Where a user variable counts the rows, an inline view sets it to 0 first. */
    private static void number(PlainSelect select, Scope scope) throws SQLException {
        String counter = "@" + scope.translation.newAlias();
        boolean windows = !scope.translation.target.has(Target.Feature.COUNTS_IN_VARIABLES);
        List<Column> uses = Trees.findOutsideSubqueries(select.getSelectItems(), Column.class);
        uses.removeIf(column -> !Nodes.isPseudoColumn(column, "ROWNUM"));
        select.setSelectItems(windows ? select.getSelectItems() : scope.expand(select.getSelectItems()));
        Trees.rewrite(
                select.getSelectItems(),
                scope,
                (node, inner) -> !uses.contains(node)
                        ? null
                        : Spelled.of(
                                ValueType.INTEGER,
                                windows
                                        ? "ROW_NUMBER() OVER ()"
                                        : "CAST("
                                                + (uses.indexOf(node) == 0
                                                        ? counter + " := " + counter + " + 1"
                                                        : counter)
                                                + " AS SIGNED)"));
        if (!windows) {
            select.addJoins(new Join()
                    .withSimple(true)
                    .setFromItem(new ParenthesedSelect()
                            .withSelect(new PlainSelect().addSelectItem(Spelled.verbatim(counter + " := 0")))
                            .withAlias(new Alias(scope.translation.newAlias(), false))));
        }
    }

    /** The usual test for a row. It may be correlated, which an inline view cannot be. */
    private static boolean countUpTo(PlainSelect select, Range first, Scope scope) throws SQLException {
        SelectItem<?> item = select.getSelectItem(0);
        if (select.getSelectItems().size() > 1
                || select.getGroupBy() != null
                || select.getHaving() != null
                || !item.getExpression().toString().matches("(?i)COUNT\\((\\*|1)\\)")) {
            return false;
        }
        Expression most = scope.translation.rows(first.count);
        Expression count = Spelled.of(ValueType.INTEGER, "CASE WHEN COUNT(*) > {0} THEN {0} ELSE COUNT(*) END", most);
        select.setSelectItems(List.of(new SelectItem<>(
                count, item.getAlias() == null ? new Alias(Labels.of(item, scope.translation)) : item.getAlias())));
        return true;
    }

    /** MariaDB drops the ORDER BY of an inline view that has no limit. */
    private static void keepOrderOfView(PlainSelect select, Scope scope) {
        if (select.getFromItem() instanceof Select) {
            Select view = Nodes.bare((Select) select.getFromItem());
            if (view.getOrderByElements() != null && !RowCounts.isLimited(view)) {
                RowCounts.setRange(view, Range.ALL, scope.translation);
            }
        }
    }

    /** Moves the filter and the count into an inline view, so that they apply before the rest. */
    private static void pickFirst(PlainSelect select, Range first, Scope scope) throws SQLException {
        if (scope.relations().size() != 1) {
            throw Refusal.untranslatable(
                    "ROWNUM beside ORDER BY or grouping in a join", "Put the join and ROWNUM in an inline view");
        }
        String alias = scope.relations().get(0).alias();
        PlainSelect picked = new PlainSelect()
                .addSelectItem(new AllColumns())
                .withFromItem(select.getFromItem())
                .withWhere(select.getWhere());
        TableInfo table = scope.relations().get(0).table;
        IndexInfo key = table == null ? null : table.key();
        if (key != null) {
            key.columns.forEach(column -> picked.addOrderByElements(
                    new OrderByElement().withExpression(new Column(Neutral.name(column.name)))));
        }
        RowCounts.setRange(picked, first, scope.translation);
        select.setFromItem(new ParenthesedSelect().withSelect(picked).withAlias(new Alias(alias, false)));
        select.setWhere(null);
    }

    static void refuseLeftovers(Object tree) throws SQLException {
        for (Column column : Trees.find(tree, Column.class)) {
            if (Nodes.isPseudoColumn(column, "ROWNUM")) {
                throw Refusal.untranslatable(
                        "ROWNUM in this position", "Use it in WHERE, compared with a number or a marker");
            }
        }
    }
}
