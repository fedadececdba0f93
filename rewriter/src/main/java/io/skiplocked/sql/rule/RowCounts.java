package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.function.BinaryOperator;
import net.sf.jsqlparser.expression.AllValue;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.statement.select.Fetch;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.Offset;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.Top;
import org.jspecify.annotations.Nullable;

/** Reads the row counts of LIMIT, FETCH, TOP and ROWNUM, which the driver works out itself. */
public final class RowCounts {
    private static final BigDecimal MOST = BigDecimal.valueOf(Amount.UNLIMITED);

    private interface Value {
        @Nullable
        BigDecimal of(Amount.Numbers numbers) throws SQLException;
    }

    private interface Count {
        long of(@Nullable BigDecimal value) throws SQLException;
    }

    private RowCounts() {}

    public static boolean isLimited(Select select) {
        return select.getLimit() != null
                || select.getFetch() != null
                || select.getOffset() != null
                || (select instanceof PlainSelect && ((PlainSelect) select).getTop() != null);
    }

    /** Takes the limit and the offset off a query, however they are written. */
    public static Range takeRange(Select select) throws SQLException {
        Amount count = Amount.ALL;
        Amount offset = select.getOffset() == null
                ? Amount.ZERO
                : lenient(select.getOffset().getOffset());
        Limit limit = select.getLimit();
        if (limit != null) {
            boolean all = limit.getRowCount() instanceof AllValue || limit.getRowCount() instanceof NullValue;
            count = all ? Amount.ALL : strict(limit.getRowCount());
            offset = limit.getOffset() == null ? offset : strict(limit.getOffset());
        }
        Fetch fetch = select.getFetch();
        if (fetch != null) {
            refuseIf(fetch.getFetchParameters().stream()
                    .anyMatch(word -> word.contains("PERCENT") || word.contains("TIES")));
            count = fetch.getExpression() == null ? Amount.of(1) : lenient(fetch.getExpression());
        }
        if (select instanceof PlainSelect && ((PlainSelect) select).getTop() != null) {
            Top top = ((PlainSelect) select).getTop();
            refuseIf(top.isPercentage() || top.isWithTies());
            count = strict(top.getExpression());
            ((PlainSelect) select).setTop(null);
        }
        select.setLimit(null);
        select.setOffset(null);
        select.setFetch(null);
        return new Range(count, offset);
    }

    /** Gives a query a range, in the target's words. */
    static void setRange(Select select, Range range, Translation translation) {
        if (!range.offset.is(0)) {
            boolean standard = !translation.target.has(Target.Feature.LIMIT);
            select.setOffset(
                    new Offset().withOffset(translation.rows(range.offset)).withOffsetParam(standard ? "ROWS" : null));
        }
        if (translation.target.has(Target.Feature.LIMIT)) {
            select.setLimit(new Limit().withRowCount(translation.rows(range.count)));
        } else {
            Fetch fetch = new Fetch().withExpression(translation.rows(range.count));
            fetch.setFetchParamFirst(true);
            select.setFetch(fetch.addFetchParameter("ROWS").addFetchParameter("ONLY"));
        }
    }

    /** Takes the conditions on ROWNUM out of a filter, and returns how many rows they let through. */
    public static Amount takeRownum(List<Expression> conjuncts) throws SQLException {
        Amount rows = Amount.ALL;
        for (Iterator<Expression> each = conjuncts.iterator(); each.hasNext(); ) {
            Expression conjunct = each.next();
            if (Nodes.mentions(conjunct, "ROWNUM")) {
                rows = rows.min(rownum(conjunct));
                each.remove();
            }
        }
        return rows;
    }

    private static Amount rownum(Expression condition) throws SQLException {
        if (condition instanceof Between
                && !((Between) condition).isNot()
                && isRownum(((Between) condition).getLeftExpression())) {
            Between between = (Between) condition;
            return rownum(">=", between.getBetweenExpressionStart())
                    .min(rownum("<=", between.getBetweenExpressionEnd()));
        }
        if (condition instanceof ComparisonOperator) {
            ComparisonOperator comparison = (ComparisonOperator) condition;
            String operator = comparison.getStringExpression().replace(" ", "").replace("<>", "!=");
            if (isRownum(comparison.getLeftExpression())) {
                return rownum(operator, comparison.getRightExpression());
            }
            if (isRownum(comparison.getRightExpression())) {
                String mirrored = operator.contains("<") ? operator.replace('<', '>') : operator.replace('>', '<');
                return rownum(mirrored, comparison.getLeftExpression());
            }
        }
        throw Refusal.untranslatable(
                "ROWNUM under OR, NOT or arithmetic",
                "Compare ROWNUM itself with a number or a marker, and join that to the rest with AND");
    }

    /** Oracle numbers a row only once it passes, so the first number that fails ends the result. */
    private static Amount rownum(String operator, Expression bound) throws SQLException {
        return amount(bound, value -> {
            if (value == null) {
                return 0;
            }
            int toOne = value.compareTo(BigDecimal.ONE);
            long below = clamp(value.min(MOST)
                    .max(BigDecimal.ZERO)
                    .setScale(0, RoundingMode.CEILING)
                    .subtract(BigDecimal.ONE));
            switch (operator) {
                case "<=":
                    return clamp(value);
                case "<":
                    return below;
                case "=":
                    return toOne == 0 ? 1 : 0;
                case ">=":
                    return toOne <= 0 ? Amount.UNLIMITED : 0;
                case ">":
                    return toOne < 0 ? Amount.UNLIMITED : 0;
                default:
                    return toOne >= 0 && clamp(value) > below ? below : Amount.UNLIMITED;
            }
        });
    }

    private static boolean isRownum(Expression expression) {
        return Nodes.isPseudoColumn(Nodes.bare(expression), "ROWNUM");
    }

    /** A count as Oracle reads it: null and negative numbers mean none. */
    private static Amount lenient(Expression count) throws SQLException {
        return amount(count, value -> value == null ? 0 : clamp(value));
    }

    public static Amount strict(Expression count) throws SQLException {
        return amount(count, value -> {
            if (value == null || value.signum() < 0) {
                throw new SQLDataException("skiplocked: a row limit is null or negative. Give 0 or more.", "2201W");
            }
            return clamp(value);
        });
    }

    private static Amount amount(Expression expression, Count count) throws SQLException {
        Value value = value(expression);
        return Trees.find(expression, JdbcParameter.class).isEmpty()
                ? Amount.of(count.of(value.of(marker -> null)))
                : Amount.bound(numbers -> count.of(value.of(numbers)));
    }

    private static Value value(Expression expression) throws SQLException {
        Expression node = Nodes.bare(expression);
        if (node instanceof JdbcParameter) {
            int marker = ((JdbcParameter) node).getIndex();
            return numbers -> numbers.number(marker);
        }
        String literal = node instanceof StringValue ? ((StringValue) node).getValue() : node.toString();
        if (literal.matches("[+-]?\\d+(\\.\\d*)?")) {
            BigDecimal constant = new BigDecimal(literal);
            return numbers -> constant;
        }
        if (node instanceof CastExpression) {
            return value(((CastExpression) node).getLeftExpression());
        }
        if (node instanceof Addition || node instanceof Subtraction || node instanceof Multiplication) {
            BinaryOperator<BigDecimal> operator = node instanceof Addition
                    ? BigDecimal::add
                    : node instanceof Subtraction ? BigDecimal::subtract : BigDecimal::multiply;
            Value left = value(((BinaryExpression) node).getLeftExpression());
            Value right = value(((BinaryExpression) node).getRightExpression());
            return numbers -> {
                BigDecimal first = left.of(numbers);
                BigDecimal second = right.of(numbers);
                return first == null || second == null ? null : operator.apply(first, second);
            };
        }
        throw Refusal.untranslatable(
                "a row limit that is not made of numbers and markers", "Work it out first, and bind it");
    }

    private static long clamp(BigDecimal value) {
        return value.min(MOST).max(BigDecimal.ZERO).longValue();
    }

    private static void refuseIf(boolean unsupported) throws SQLException {
        if (unsupported) {
            throw Refusal.untranslatable("a row limit with PERCENT or WITH TIES", "Give a plain number of rows");
        }
    }
}
