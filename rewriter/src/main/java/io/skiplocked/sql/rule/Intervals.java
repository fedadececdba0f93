package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.Trees;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.IntervalQualifier;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Division;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;

/** Lengths of time, as numbers of seconds or months. */
final class Intervals {
    static final Map<String, Long> SECONDS =
            Map.of("SECOND", 1L, "MINUTE", 60L, "HOUR", 3600L, "DAY", 86_400L, "WEEK", 604_800L);
    static final Map<String, Long> MONTHS = Map.of("MONTH", 1L, "QUARTER", 3L, "YEAR", 12L);

    private static final List<String> FIELDS = List.of("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND");
    private static final Pattern WORDED = Pattern.compile("\\s*([+-]?\\d+(?:\\.\\d+)?)\\s*([a-zA-Z]+?)[sS]?\\s*");

    private Intervals() {}

    /** So many of a unit, which is named in any case. */
    static Expression of(Expression amount, String unit, Call call) throws SQLException {
        String name = unit.toUpperCase(Locale.ROOT);
        if (name.equals("MILLISECOND") || name.equals("MICROSECOND")) {
            return Spelled.of(
                    ValueType.INTERVAL,
                    name.startsWith("MILLI") ? "({0} * 0.001)" : "({0} * 0.000001)",
                    call.number(amount));
        }
        if (!SECONDS.containsKey(name) && !MONTHS.containsKey(name)) {
            throw call.refusal("with this unit", "Use SECOND, MINUTE, HOUR, DAY, MONTH or YEAR");
        }
        // The factor is a decimal, so that the product cannot overflow an integer.
        return SECONDS.containsKey(name)
                ? Spelled.of(ValueType.INTERVAL, "({0} * " + SECONDS.get(name) + ".0)", call.number(amount))
                : Spelled.of(ValueType.MONTHS, "({0} * " + MONTHS.get(name) + ")", call.number(amount));
    }

    /** Whether an expression holds interval literals that are still in the source's words. */
    static boolean isWorded(Expression expression) {
        return !Trees.findOutsideSubqueries(expression, IntervalExpression.class)
                        .isEmpty()
                && Trees.findOutsideSubqueries(expression, Spelled.class).stream()
                        .noneMatch(part -> part.type.isInterval() || part.type == ValueType.DAYS);
    }

    /** An interval as its seconds or months, or a number of days as seconds. */
    static Expression amount(Expression length, Call call) throws SQLException {
        Expression node = Nodes.bare(length);
        ValueType type = call.typeOf(node);
        if (!type.isInterval()) {
            return call.spell(
                    Operation.ROUND,
                    ValueType.INTERVAL,
                    Spelled.of(ValueType.DECIMAL, "({0} * 86400.0)", call.number(node)),
                    new LongValue(6));
        }
        if (node instanceof IntervalExpression) {
            return literal((IntervalExpression) node, call);
        }
        if (node instanceof SignedExpression) {
            return Spelled.of(
                    type,
                    "(" + ((SignedExpression) node).getSign() + "{0})",
                    amount(((SignedExpression) node).getExpression(), call));
        }
        if (node instanceof BinaryExpression) {
            return arithmetic((BinaryExpression) node, type, call);
        }
        if (!(node instanceof Spelled) && isWorded(node)) {
            return Trees.rewrite(
                    node,
                    call.scope,
                    (part, scope) ->
                            part instanceof IntervalExpression ? literal((IntervalExpression) part, call) : null);
        }
        return node;
    }

    private static Expression arithmetic(BinaryExpression operation, ValueType type, Call call) throws SQLException {
        boolean sum = operation instanceof Addition || operation instanceof Subtraction;
        List<Expression> sides = new ArrayList<>();
        for (Expression side : List.of(operation.getLeftExpression(), operation.getRightExpression())) {
            if (call.typeOf(side).isInterval() && call.typeOf(side) != type) {
                throw call.refusal("of months and seconds in one interval", "Add them to the time one after the other");
            }
            sides.add(sum || call.typeOf(side).isInterval() ? amount(side, call) : call.number(side));
        }
        return operation instanceof Division
                ? call.spell(Operation.DIVIDE, type, sides.get(0), sides.get(1))
                : new Spelled(type, "({0} " + operation.getStringExpression() + " {1})", sides);
    }

    private static Expression literal(IntervalExpression interval, Call call) throws SQLException {
        // The parser nests an interval whose amount is an expression inside another.
        IntervalExpression inner = interval.getExpression() instanceof IntervalExpression
                ? (IntervalExpression) interval.getExpression()
                : interval;
        IntervalQualifier qualifier = inner.getIntervalQualifier();
        String unit = qualifier == null ? null : qualifier.getLeadingField();
        if (inner.getExpression() != null) {
            return of(inner.getExpression(), Objects.toString(unit, ""), call);
        }
        String text = inner.getParameter().replace("'", "").trim();
        Matcher worded = WORDED.matcher(text);
        if (unit == null && worded.matches()) {
            String word = worded.group(2).toUpperCase(Locale.ROOT);
            return of(
                    new DoubleValue(worded.group(1)),
                    Map.of("MIN", "MINUTE", "SEC", "SECOND", "M", "MILLISECOND").getOrDefault(word, word),
                    call);
        }
        if (unit == null || !text.matches("[+-]?\\d+([ :-]\\d+)*(\\.\\d+)?")) {
            throw call.refusal(
                    "in this form", "Write it as INTERVAL '5' MINUTE or INTERVAL '1 02:03:04' DAY TO SECOND");
        }
        String[] values = text.replaceFirst("^[+-]", "").split("[ :-]", -1);
        return values.length == 1
                ? of(new DoubleValue(text), unit, call)
                : fields(values, text.startsWith("-"), unit.toUpperCase(Locale.ROOT), call);
    }

    private static Expression fields(String[] values, boolean negative, String leading, Call call) throws SQLException {
        Map<String, Long> sizes = MONTHS.containsKey(leading) ? MONTHS : SECONDS;
        BigDecimal total = BigDecimal.ZERO;
        for (int i = 0; i < values.length; i++) {
            int field = FIELDS.indexOf(leading) + i;
            Long size = field < i || field >= FIELDS.size() ? null : sizes.get(FIELDS.get(field));
            if (size == null) {
                throw call.refusal("with more values than fields", "Check the literal");
            }
            total = total.add(new BigDecimal(values[i]).multiply(BigDecimal.valueOf(size)));
        }
        return Spelled.of(
                MONTHS.containsKey(leading) ? ValueType.MONTHS : ValueType.INTERVAL,
                "(" + (negative ? total.negate() : total).toPlainString() + ")");
    }
}
