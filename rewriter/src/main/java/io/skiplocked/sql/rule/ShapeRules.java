package io.skiplocked.sql.rule;

import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import java.sql.SQLException;
import java.util.List;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Clauses that the target writes differently, or does not allow where the source does. */
final class ShapeRules {
    static final List<Rule> RULES = List.of(
            Rule.onSign(ShapeRules::showsForeignLimit, Select.class, ShapeRules::limit),
            Rule.onSign(ShapeRules::showsSubquery, Join.class, (join, scope) -> nameView(join.getFromItem(), scope)),
            Rule.onSign(ShapeRules::showsSubquery, InExpression.class, ShapeRules::limitInsideIn));

    /** Runs before the ROWNUM rules, which need the name. */
    static final Rule UNNAMED_VIEW = Rule.onSign(
            ShapeRules::showsSubquery, PlainSelect.class, (select, scope) -> nameView(select.getFromItem(), scope));

    private ShapeRules() {}

    private static @Nullable Object limit(Select select, Scope scope) throws SQLException {
        Target target = scope.translation.target;
        boolean standard = select.getFetch() != null || (select.getOffset() != null && select.getLimit() == null);
        boolean foreign = (standard && !target.has(Target.Feature.FETCH_FIRST))
                || (select.getLimit() != null && !target.has(Target.Feature.LIMIT))
                || (select instanceof PlainSelect && ((PlainSelect) select).getTop() != null);
        if (foreign) {
            RowCounts.setRange(select, RowCounts.takeRange(select), scope.translation);
        }
        return null;
    }

    private static @Nullable Object nameView(@Nullable FromItem item, Scope scope) {
        if (item instanceof ParenthesedSelect && item.getAlias() == null) {
            item.setAlias(new Alias(scope.translation.newAlias(), false));
        }
        return null;
    }

    /** MySQL allows no limit in the subquery of IN, but does in an inline view inside it. */
    private static @Nullable Object limitInsideIn(InExpression in, Scope scope) {
        if (scope.translation.target.has(Target.Feature.INNODB)
                && in.getRightExpression() instanceof ParenthesedSelect
                && Nodes.bare((Select) in.getRightExpression()).getLimit() != null) {
            in.setRightExpression(materialized((ParenthesedSelect) in.getRightExpression(), scope));
        }
        return null;
    }

    static ParenthesedSelect materialized(ParenthesedSelect subquery, Scope scope) {
        subquery.setAlias(new Alias(scope.translation.newAlias(), false));
        return new ParenthesedSelect()
                .withSelect(new PlainSelect().addSelectItem(new AllColumns()).withFromItem(subquery));
    }

    private static boolean showsForeignLimit(Mentions statement) {
        return !statement.targetHas(Target.Feature.FETCH_FIRST)
                && (statement.tokens.has("FETCH") || statement.tokens.has("OFFSET"));
    }

    static boolean showsSubquery(Mentions statement) {
        return statement.tokens.has("(", "SELECT");
    }
}
