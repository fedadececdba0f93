package io.skiplocked.sql.rule;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.ValueTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** Where nulls sort. A term is touched only if it can be null, so that indexes go on serving the rest. */
final class OrderRules {
    static final List<Rule> RULES = List.of(Rule.onSign(OrderRules::shows, List.class, OrderRules::terms));

    private static final Set<String> AFTER_ORDER = Set.of("FETCH", "OFFSET", "LIMIT", "FOR");
    private static final Set<String> BESIDE_NAMES = Set.of(",", ".", "ASC", "DESC");

    private OrderRules() {}

    private static boolean shows(Mentions statement) throws SQLException {
        Tokens tokens = statement.tokens;
        int order = tokens.find(0, "ORDER", "BY");
        if (order < 0 || (sortsAlike(statement.translation) && !tokens.has("NULLS"))) {
            return false;
        }
        if (statement.tables().size() != 1
                || tokens.has("(", "SELECT")
                || tokens.has("AS")
                || tokens.find(order + 1, "ORDER") >= 0) {
            return true;
        }
        TableInfo table = statement.tables().values().iterator().next();
        for (int i = order + 2; i < tokens.nextAtLevel(i, AFTER_ORDER); i++) {
            ColumnInfo column =
                    tokens.get(i).isIdentifier() ? table.column(tokens.get(i).identifier()) : null;
            if (!tokens.get(i).isAny(BESIDE_NAMES)
                    && !tokens.at(i + 1, ".")
                    && (column == null || column.is(ColumnInfo.Trait.NULLABLE))) {
                return true;
            }
        }
        return tokens.has("JOIN");
    }

    private static boolean sortsAlike(Translation translation) {
        return translation.source == Source.TARGET
                || translation.target.has(
                        translation.source == Source.SQLSERVER ? Target.Feature.NULLS_LOW : Target.Feature.NULLS_HIGH);
    }

    private static @Nullable Object terms(List<?> list, Scope scope) throws SQLException {
        if (list.isEmpty() || !(list.get(0) instanceof OrderByElement)) {
            return null;
        }
        List<OrderByElement> terms = new ArrayList<>();
        for (Object each : list) {
            OrderByElement term = (OrderByElement) each;
            Expression sorted = sorted(term, scope);
            Target target = scope.translation.target;
            if (target.has(Target.Feature.UNTYPED_TIMES)
                    && scope.translation.source != Source.TARGET
                    && scope.block() instanceof PlainSelect
                    && ValueTypes.of(sorted, scope) == ValueType.TIME) {
                term.setExpression(Call.named("ORDER BY", scope).time(sorted));
            }
            placeNulls(term, sorted, scope, terms);
            terms.add(term);
        }
        return terms;
    }

    private static void placeNulls(OrderByElement term, Expression sorted, Scope scope, List<OrderByElement> terms)
            throws SQLException {
        Target target = scope.translation.target;
        OrderByElement.NullOrdering asked = term.getNullOrdering();
        if (asked == null ? sortsAlike(scope.translation) : target.has(Target.Feature.NULLS_CLAUSE)) {
            return;
        }
        boolean first = asked == null
                ? term.isAsc() == (scope.translation.source == Source.SQLSERVER)
                : asked == OrderByElement.NullOrdering.NULLS_FIRST;
        term.setNullOrdering(null);
        if (!scope.isNullable(sorted) || isFilteredOut(sorted, scope)) {
            return;
        }
        if (target.has(Target.Feature.NULLS_CLAUSE)) {
            term.setNullOrdering(
                    first ? OrderByElement.NullOrdering.NULLS_FIRST : OrderByElement.NullOrdering.NULLS_LAST);
        } else if (first != term.isAsc()) {
            terms.add(new OrderByElement()
                    .withExpression(new IsNullExpression(Nodes.operand(sorted)))
                    .withAsc(!first));
        }
    }

    /** What a term sorts by, in a form that can stand inside an expression. */
    private static Expression sorted(OrderByElement term, Scope scope) throws SQLException {
        PlainSelect first = scope.block() instanceof PlainSelect || !(scope.block() instanceof Select)
                ? null
                : Nodes.firstBlock((Select) scope.block());
        if (first == null) {
            return Objects.requireNonNullElse(scope.selectedBy(term), term.getExpression());
        }
        if (!(term.getExpression() instanceof LongValue)) {
            return term.getExpression();
        }
        List<SelectItem<?>> items = scope.enter(first).expand(first.getSelectItems());
        SelectItem<?> item = items.get(Math.floorMod(((LongValue) term.getExpression()).getValue() - 1, items.size()));
        if (Nodes.label(item) == null) {
            item.setAlias(new Alias(Labels.of(item, scope.translation)));
        }
        return new Column(requireNonNull(Nodes.label(item)));
    }

    /** Whether the block's filter lets no null through for a column. */
    private static boolean isFilteredOut(Expression sorted, Scope scope) throws SQLException {
        Expression column = Nodes.bare(sorted);
        if (!(column instanceof Column) || !(scope.block() instanceof PlainSelect) || scope.column(column) == null) {
            return false;
        }
        for (Expression condition : Nodes.conjuncts(((PlainSelect) scope.block()).getWhere())) {
            for (Expression required : neverNullIn(condition)) {
                if (required instanceof Column
                        && Objects.equals(scope.owner((Column) required), scope.owner((Column) column))
                        && Nodes.upper(((Column) required).getColumnName())
                                .equals(Nodes.upper(((Column) column).getColumnName()))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static List<Expression> neverNullIn(Expression condition) {
        if (condition instanceof ComparisonOperator
                && !(((ComparisonOperator) condition).getRightExpression() instanceof AnyComparisonExpression)) {
            return List.of(
                    ((ComparisonOperator) condition).getLeftExpression(),
                    ((ComparisonOperator) condition).getRightExpression());
        }
        if (condition instanceof Between) {
            return List.of(((Between) condition).getLeftExpression());
        }
        if (condition instanceof InExpression && !((InExpression) condition).isNot()) {
            return List.of(((InExpression) condition).getLeftExpression());
        }
        return condition instanceof IsNullExpression && ((IsNullExpression) condition).isNot()
                ? List.of(((IsNullExpression) condition).getLeftExpression())
                : List.of();
    }
}
