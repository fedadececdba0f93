package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.List;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** ROWNUM outside a claim's own block. It counts rows before they are sorted or grouped. */
final class RownumRules {
    static final List<Rule> RULES = List.of(Rule.onWord("ROWNUM", PlainSelect.class, RownumRules::select));

    private RownumRules() {}

    private static @Nullable Object select(PlainSelect select, Scope scope) throws SQLException {
        if (!Nodes.mentions(select.getWhere(), "ROWNUM")) {
            return null;
        }
        List<Expression> filter = Nodes.conjuncts(select.getWhere());
        Range first = Range.first(RowCounts.takeRownum(filter));
        select.setWhere(Nodes.and(filter));
        keepOrderOfView(select, scope);
        if (Nodes.grouping(select) == null && select.getOrderByElements() == null && !RowCounts.isLimited(select)) {
            RowCounts.setRange(select, first, scope.translation);
        } else {
            pickFirst(select, first, scope);
        }
        return null;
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
