package io.skiplocked.sql.tree;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.text.Neutral;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JsonAggregateFunction;
import net.sf.jsqlparser.expression.MySQLGroupConcat;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.conditional.XorExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.Values;
import org.jspecify.annotations.Nullable;

/** Small questions about nodes, and ways to put them together. */
public final class Nodes {
    private static final Set<String> AGGREGATES = Set.of(
            "COUNT",
            "COUNT_BIG",
            "SUM",
            "MIN",
            "MAX",
            "AVG",
            "STDDEV",
            "VARIANCE",
            "MEDIAN",
            "LISTAGG",
            "STRING_AGG",
            "ARRAY_AGG",
            "GROUP_CONCAT",
            "BOOL_AND",
            "BOOL_OR",
            "BIT_AND",
            "BIT_OR",
            "BIT_XOR",
            "EVERY",
            "JSON_AGG",
            "JSONB_AGG",
            "JSON_ARRAYAGG",
            "JSON_OBJECTAGG",
            "XMLAGG",
            "TOTAL",
            "ANY_VALUE",
            "STDDEV_POP",
            "STDDEV_SAMP",
            "VAR_POP",
            "VAR_SAMP");

    private Nodes() {}

    public static <T> List<T> orEmpty(@Nullable List<T> list) {
        return list == null ? List.of() : list;
    }

    /** A name without its quotes, in upper case, for comparing. */
    public static String upper(String name) {
        return Neutral.identifier(name).toUpperCase(Locale.ROOT);
    }

    public static String commas(Collection<?> items) {
        return items.stream().map(Object::toString).collect(joining(", "));
    }

    /** The expression without the parentheses around it. */
    public static Expression bare(Expression expression) {
        Expression inner = expression;
        while (inner instanceof ParenthesedExpressionList && ((ParenthesedExpressionList<?>) inner).size() == 1) {
            inner = ((ParenthesedExpressionList<?>) inner).get(0);
        }
        return inner;
    }

    /** The query without the parentheses around it, if they carry no clause of their own. */
    public static Select bare(Select select) {
        Select inner = select;
        while (inner instanceof ParenthesedSelect
                && inner.getOrderByElements() == null
                && inner.getLimit() == null
                && inner.getFetch() == null
                && inner.getOffset() == null
                && inner.getWithItemsList() == null) {
            inner = ((ParenthesedSelect) inner).getSelect();
        }
        return inner;
    }

    /** The block that names a query's columns. */
    public static @Nullable PlainSelect firstBlock(@Nullable Select query) {
        Select select = query;
        while (select instanceof ParenthesedSelect || select instanceof SetOperationList) {
            select = select instanceof ParenthesedSelect
                    ? ((ParenthesedSelect) select).getSelect()
                    : ((SetOperationList) select).getSelects().get(0);
        }
        return select instanceof PlainSelect ? (PlainSelect) select : null;
    }

    /** The expression, in parentheses if an operator beside it could change its meaning. */
    public static Expression operand(Expression expression) {
        boolean loose = expression instanceof BinaryExpression
                || expression instanceof NotExpression
                || expression instanceof InExpression
                || expression instanceof Between
                || expression instanceof IsNullExpression
                || expression instanceof SignedExpression;
        return loose ? new ParenthesedExpressionList<>(expression) : expression;
    }

    /** The conditions that a filter joins with AND, in a list that the caller may change. */
    public static List<Expression> conjuncts(@Nullable Expression filter) {
        List<Expression> conjuncts = new ArrayList<>();
        Deque<Expression> pending = new ArrayDeque<>();
        if (filter != null) {
            pending.push(filter);
        }
        while (!pending.isEmpty()) {
            Expression next = bare(pending.pop());
            if (next instanceof AndExpression) {
                pending.push(((AndExpression) next).getRightExpression());
                pending.push(((AndExpression) next).getLeftExpression());
            } else {
                conjuncts.add(next);
            }
        }
        return conjuncts;
    }

    public static @Nullable Expression and(List<Expression> conjuncts) {
        Expression all = null;
        for (Expression conjunct : conjuncts) {
            boolean looser = conjunct instanceof OrExpression || conjunct instanceof XorExpression;
            Expression next = looser ? operand(conjunct) : conjunct;
            all = all == null ? next : new AndExpression(all, next);
        }
        return all;
    }

    /** A clause with its keyword, or nothing if it has no content. */
    public static String clause(String keyword, @Nullable Object content) {
        String text = content instanceof Collection && !(content instanceof Expression)
                ? commas((Collection<?>) content)
                : Objects.toString(content, "");
        return text.isEmpty() ? "" : " " + keyword + " " + text;
    }

    /** A query's FROM clause, without the keyword. */
    public static String from(PlainSelect select) {
        StringBuilder from = new StringBuilder(select.getFromItem().toString());
        for (Join join : orEmpty(select.getJoins())) {
            from.append(join.isSimple() ? ", " : " ").append(join);
        }
        return from.toString();
    }

    /** Whether the node is the unquoted pseudo-column of that name, such as ROWNUM. */
    public static boolean isPseudoColumn(@Nullable Object node, String name) {
        return node instanceof Column && ((Column) node).getColumnName().equalsIgnoreCase(name);
    }

    public static boolean mentions(@Nullable Object root, String pseudoColumn) {
        return Trees.findOutsideSubqueries(root, Column.class).stream()
                .anyMatch(column -> isPseudoColumn(column, pseudoColumn));
    }

    public static boolean hasSubquery(@Nullable Object root) {
        return !Trees.find(root, Select.class).isEmpty();
    }

    /** The value of a string literal, or null if the expression is none. */
    public static @Nullable String literal(Expression expression) {
        Expression node = bare(expression);
        return node instanceof StringValue ? Neutral.decode(((StringValue) node).getValue()) : null;
    }

    public static Expression text(String value) {
        return new StringValue(Neutral.literal(value));
    }

    /** The rows of VALUES, which the parser nests differently when there is just one. */
    public static List<ExpressionList<?>> rows(Values values) {
        ExpressionList<?> all = values.getExpressions();
        return all instanceof ParenthesedExpressionList
                ? List.of(all)
                : all.stream()
                        .<ExpressionList<?>>map(row ->
                                row instanceof ExpressionList ? (ExpressionList<?>) row : new ExpressionList<>(row))
                        .collect(toList());
    }

    public static String name(Function function) {
        return function.getName().toUpperCase(Locale.ROOT);
    }

    public static List<Expression> arguments(Function function) {
        return function.getParameters() == null ? List.of() : new ArrayList<>(function.getParameters());
    }

    /** The name of a select item's column, or null for an expression without an alias. */
    public static @Nullable String label(SelectItem<?> item) {
        if (item.getAlias() != null) {
            return item.getAlias().getName();
        }
        return item.getExpression() instanceof Column ? ((Column) item.getExpression()).getColumnName() : null;
    }

    /** Names what makes a query's rows differ from its tables' rows, or returns null if nothing does. */
    public static @Nullable String grouping(PlainSelect select) {
        if (select.getDistinct() != null) {
            return "DISTINCT";
        }
        if (select.getGroupBy() != null || select.getHaving() != null) {
            return "GROUP BY or HAVING";
        }
        for (Expression node : Trees.findOutsideSubqueries(select.getSelectItems(), Expression.class)) {
            if (node instanceof AnalyticExpression) {
                return "a window function";
            }
            if (node instanceof MySQLGroupConcat
                    || node instanceof JsonAggregateFunction
                    || (node instanceof Function && AGGREGATES.contains(name((Function) node)))) {
                return "an aggregate function";
            }
        }
        return null;
    }
}
