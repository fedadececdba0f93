package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.ExceptOp;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.MinusOp;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import org.jspecify.annotations.Nullable;

/** Clauses that the target writes differently, or does not allow where the source does. */
final class ShapeRules {
    static final List<Rule> RULES = List.of(
            Rule.onSign(ShapeRules::showsForeignLimit, Select.class, ShapeRules::limit),
            Rule.onSign(ShapeRules::showsSubquery, Join.class, (join, scope) -> nameView(join.getFromItem(), scope)),
            Rule.onSign(ShapeRules::showsForeignDual, PlainSelect.class, ShapeRules::dual),
            Rule.onSign(statement -> statement.tokens.has("MINUS"), SetOperationList.class, ShapeRules::minus),
            Rule.onSign(
                    statement -> statement.tokens.has("OVER") && !statement.targetHas(Target.Feature.WINDOW_FUNCTIONS),
                    AnalyticExpression.class,
                    ShapeRules::window),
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

    static boolean isDual(FromItem item) {
        return item instanceof Table && Nodes.upper(((Table) item).getName()).equals("DUAL");
    }

    private static boolean showsForeignDual(Mentions statement) {
        Tokens tokens = statement.tokens;
        int dual = tokens.find(0, "DUAL");
        return dual >= 0
                && (!statement.targetHas(Target.Feature.DUAL)
                        || tokens.has("*")
                        || tokens.has("DUMMY")
                        || !tokens.at(dual - 1, "FROM")
                        || (dual + 1 < tokens.size() && !tokens.at(dual + 1, "WHERE")));
    }

    /** MySQL's own DUAL has no column, no alias and no joins. */
    private static @Nullable Object dual(PlainSelect select, Scope scope) throws SQLException {
        boolean bare = select.getJoins() == null
                && !Nodes.mentions(select.getSelectItems(), "DUMMY")
                && select.getSelectItems().stream().noneMatch(item -> item.getExpression() instanceof AllColumns);
        for (Relation relation : scope.relations()) {
            FromItem item = relation.item;
            if (!isDual(item)) {
                continue;
            }
            Target target = scope.translation.target;
            String row = target.has(Target.Feature.LIMIT)
                    ? "(SELECT 'X' AS dummy) "
                            + (item.getAlias() == null ? scope.translation.newAlias() : relation.alias())
                    : "(VALUES ('X')) " + (item.getAlias() == null ? scope.translation.newAlias() : relation.alias())
                            + " (dummy)";
            ((Table) item).withSchemaName(null).setName(bare && target.has(Target.Feature.DUAL) ? "DUAL" : row);
            item.setAlias(null);
        }
        return null;
    }

    private static @Nullable Object minus(SetOperationList queries, Scope scope) throws SQLException {
        if (queries.getOperations().stream().anyMatch(MinusOp.class::isInstance)
                && !scope.translation.target.has(Target.Feature.EXCEPT)) {
            throw Refusal.untranslatable("MINUS on this version of " + scope.translation.target.name, "Use NOT EXISTS");
        }
        queries.getOperations().replaceAll(operation -> operation instanceof MinusOp ? new ExceptOp() : operation);
        return null;
    }

    private static @Nullable Object window(AnalyticExpression function, Scope scope) throws SQLException {
        Target target = scope.translation.target;
        if (target.has(Target.Feature.INNODB) && !target.has(Target.Feature.WINDOW_FUNCTIONS)) {
            throw Refusal.untranslatable(
                    function.getName().toUpperCase(Locale.ROOT) + "() OVER on this version of " + target.name,
                    "Use a correlated subquery");
        }
        return null;
    }

    /** A limit keeps MySQL from merging the view back. */
    static ParenthesedSelect materialized(ParenthesedSelect subquery, Scope scope) {
        if (!RowCounts.isLimited(Nodes.bare(subquery))) {
            RowCounts.setRange(Nodes.bare(subquery), Range.ALL, scope.translation);
        }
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
