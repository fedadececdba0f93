package io.skiplocked.sql.tree;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.ValueType;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DateValue;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.IntervalQualifier;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TimestampValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Division;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** Works out the kind of value that a translated expression gives. */
public final class ValueTypes {
    /** The function that wraps a column whose old value an output wants. */
    public static final String OLD_VALUE = "SKIPLOCKED_OLD";

    private static final Set<String> LIKE_ARGUMENTS =
            Set.of("COALESCE", "IFNULL", "NULLIF", "MIN", "MAX", "SUM", "GREATEST", "LEAST", "ABS", "MOD", OLD_VALUE);
    private static final Map<String, ValueType> FUNCTIONS = Map.ofEntries(
            Map.entry("COUNT", ValueType.INTEGER),
            Map.entry("FLOOR", ValueType.INTEGER),
            Map.entry("CEIL", ValueType.INTEGER),
            Map.entry("CEILING", ValueType.INTEGER),
            Map.entry("SIGN", ValueType.INTEGER),
            Map.entry("POWER", ValueType.FLOAT),
            Map.entry("SQRT", ValueType.FLOAT),
            Map.entry("AVG", ValueType.DECIMAL),
            Map.entry("ROUND", ValueType.DECIMAL),
            Map.entry("UPPER", ValueType.TEXT),
            Map.entry("LOWER", ValueType.TEXT),
            Map.entry("LEFT", ValueType.TEXT),
            Map.entry("RIGHT", ValueType.TEXT),
            Map.entry("SUBSTRING", ValueType.TEXT),
            Map.entry("REPLACE", ValueType.TEXT),
            Map.entry("LTRIM", ValueType.TEXT),
            Map.entry("RTRIM", ValueType.TEXT),
            Map.entry("NOW", ValueType.TIME),
            Map.entry("CURRENT_TIMESTAMP", ValueType.TIME),
            Map.entry("CLOCK_TIMESTAMP", ValueType.TIME));
    private static final Map<Class<?>, ValueType> LITERALS = Map.of(
            LongValue.class,
            ValueType.INTEGER,
            DoubleValue.class,
            ValueType.DECIMAL,
            StringValue.class,
            ValueType.TEXT,
            TimeKeyExpression.class,
            ValueType.TIME,
            DateTimeLiteralExpression.class,
            ValueType.TIME,
            TimestampValue.class,
            ValueType.TIME,
            DateValue.class,
            ValueType.TIME,
            ExtractExpression.class,
            ValueType.INTEGER,
            TrimFunction.class,
            ValueType.TEXT);

    private ValueTypes() {}

    public static ValueType of(Expression expression, Scope scope) throws SQLException {
        Expression node = Nodes.bare(expression);
        ValueType known = node instanceof Spelled ? ((Spelled) node).type : LITERALS.get(node.getClass());
        if (known != null) {
            return known;
        }
        if (node instanceof IntervalExpression) {
            return countsMonths((IntervalExpression) node) ? ValueType.MONTHS : ValueType.INTERVAL;
        }
        if (node instanceof SignedExpression) {
            return of(((SignedExpression) node).getExpression(), scope);
        }
        if (node instanceof Addition
                || node instanceof Subtraction
                || node instanceof Multiplication
                || node instanceof Division) {
            return scope.translation.typeOf(node, () -> ofArithmetic((BinaryExpression) node, scope));
        }
        if (node instanceof Function) {
            String name = Nodes.name((Function) node);
            return LIKE_ARGUMENTS.contains(name)
                    ? common(Nodes.arguments((Function) node), scope)
                    : FUNCTIONS.getOrDefault(name, ValueType.UNKNOWN);
        }
        if (node instanceof CaseExpression) {
            List<Expression> results = ((CaseExpression) node)
                    .getWhenClauses().stream()
                            .map(WhenClause::getThenExpression)
                            .collect(toList());
            Stream.ofNullable(((CaseExpression) node).getElseExpression()).forEach(results::add);
            return common(results, scope);
        }
        PlainSelect subquery = node instanceof Select ? Nodes.firstBlock((Select) node) : null;
        if (subquery != null) {
            return of(subquery.getSelectItem(0).getExpression(), scope.enter(subquery));
        }
        ColumnInfo column = scope.column(node);
        return column == null ? ValueType.UNKNOWN : column.type;
    }

    /** The type of an expression that may give any of these. */
    public static ValueType common(List<Expression> alternatives, Scope scope) throws SQLException {
        ValueType common = ValueType.UNKNOWN;
        for (Expression alternative : alternatives) {
            ValueType type = of(alternative, scope);
            boolean wider = type == ValueType.TIME || (common == ValueType.INTEGER && type.isNumber());
            common = common == ValueType.UNKNOWN || wider ? type : common;
        }
        return common;
    }

    private static ValueType ofArithmetic(BinaryExpression operation, Scope scope) throws SQLException {
        List<ValueType> sides =
                List.of(of(operation.getLeftExpression(), scope), of(operation.getRightExpression(), scope));
        if (sides.equals(List.of(ValueType.TIME, ValueType.TIME))) {
            return ValueType.INTERVAL;
        }
        for (ValueType dominant : List.of(
                ValueType.TIME,
                ValueType.INTERVAL,
                ValueType.MONTHS,
                ValueType.DAYS,
                ValueType.FLOAT,
                ValueType.DECIMAL)) {
            if (sides.contains(dominant)) {
                return dominant;
            }
        }
        return sides.contains(ValueType.UNKNOWN) ? ValueType.DECIMAL : ValueType.INTEGER;
    }

    /** The unit follows the amount, or stands inside its quotes. */
    private static boolean countsMonths(IntervalExpression interval) {
        if (interval.getExpression() instanceof IntervalExpression) {
            return countsMonths((IntervalExpression) interval.getExpression());
        }
        IntervalQualifier qualifier = interval.getIntervalQualifier();
        String unit = Objects.toString(qualifier == null ? interval.getParameter() : qualifier.getLeadingField(), "")
                .toUpperCase(Locale.ROOT);
        return unit.contains("MONTH") || unit.contains("YEAR");
    }
}
