package io.skiplocked.sql.rule;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.DatePart;
import io.skiplocked.sql.target.MaskPart;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.ValueTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** Adding to times, subtracting them, and comparing the results. MySQL would do it on their digits. */
final class TimeArithmetic {
    private static final Set<String> OPERATORS = Set.of("+", "-");
    private static final Set<String> TIME_WORDS = Set.of("INTERVAL", "DATE", "TIMESTAMP", "TS", "NOW");

    static final List<Rule> RULES = List.of(
            Rule.onSign(TimeArithmetic::shows, Addition.class, TimeArithmetic::sum),
            Rule.onSign(TimeArithmetic::shows, Subtraction.class, TimeArithmetic::sum),
            Rule.onSign(TimeArithmetic::showsUntyped, ComparisonOperator.class, TimeArithmetic::compare),
            Rule.onSign(TimeArithmetic::showsUntyped, Between.class, TimeArithmetic::between),
            Rule.onSign(
                    statement -> statement.tokens.has("EXTRACT"), ExtractExpression.class, TimeArithmetic::extract));

    private TimeArithmetic() {}

    /** Whether the statement has anything to do with times, or has no table to say that it does not. */
    static boolean involvesTime(Mentions statement) throws SQLException {
        for (Token token : statement.tokens) {
            if (token.isAny(TIME_WORDS) || token.isAny(TimeRules.CLOCKS)) {
                return true;
            }
        }
        return statement.tables().isEmpty() || statement.mentionsColumn(column -> column.type == ValueType.TIME);
    }

    private static boolean shows(Mentions statement) throws SQLException {
        return statement.hasAny(OPERATORS) && involvesTime(statement);
    }

    private static boolean showsUntyped(Mentions statement) throws SQLException {
        return statement.targetHas(Target.Feature.UNTYPED_TIMES)
                && (statement.tokens.has("WHERE") || statement.tokens.has("ORDER"))
                && statement.mentionsColumn(column -> column.type == ValueType.TIME);
    }

    private static @Nullable Object sum(BinaryExpression sum, Scope scope) throws SQLException {
        Call call = Call.named("arithmetic on times", scope);
        boolean minus = sum instanceof Subtraction;
        Expression left = sum.getLeftExpression();
        Expression right = sum.getRightExpression();
        boolean swapped = !minus
                && call.typeOf(left) != ValueType.TIME
                && (call.isTime(right)
                        || (call.typeOf(left).isInterval()
                                && !call.typeOf(right).isInterval()));
        Expression time = swapped ? right : left;
        Expression other = swapped ? left : right;
        ValueType type = call.typeOf(other);
        if (type.isInterval()) {
            return call.typeOf(time).isInterval() || call.typeOf(time) == ValueType.DAYS
                    ? null
                    : plusInterval(time, other, minus, call);
        }
        if (scope.translation.source == Source.TARGET || !(call.isTime(time) || (minus && type == ValueType.TIME))) {
            return null;
        }
        if (minus && call.isTime(other)) {
            Expression seconds =
                    call.spell(Operation.SECONDS_BETWEEN, ValueType.DECIMAL, call.time(time), call.time(other));
            return call.spell(Operation.DIVIDE, ValueType.DAYS, seconds, new LongValue(86_400));
        }
        // A column of the target's own interval type.
        if (type == ValueType.UNKNOWN && Nodes.bare(other) instanceof Column) {
            return null;
        }
        return plusDays(time, other, minus, call);
    }

    private static @Nullable Expression plusInterval(Expression time, Expression interval, boolean minus, Call call)
            throws SQLException {
        Expression literal = Nodes.bare(interval);
        boolean simple = literal instanceof IntervalExpression
                && literal.equals(interval)
                && (call.targetHas(Target.Feature.INTERVALS)
                        ? literal.toString().matches("(?i)INTERVAL '[^']*' \\w+( TO \\w+)?")
                        : call.targetHas(Target.Feature.INNODB)
                                && literal.toString()
                                        .matches("(?i)INTERVAL '?-?\\d+'? (SECOND|MINUTE|HOUR|DAY|MONTH|YEAR)"));
        boolean own = call.scope.translation.source == Source.TARGET
                && call.targetHas(Target.Feature.INTERVAL_ARITHMETIC)
                && Intervals.isWorded(interval);
        if (own || (simple && call.typeOf(time) == ValueType.TIME)) {
            return null;
        }
        return plus(time, Intervals.amount(interval, call), call.typeOf(interval), minus, call);
    }

    /** In Oracle the result is a DATE, which has whole seconds. */
    private static Expression plusDays(Expression time, Expression days, boolean minus, Call call) throws SQLException {
        Expression seconds = Intervals.amount(days, call);
        if (call.scope.translation.source != Source.ORACLE || call.typeOf(days) == ValueType.DAYS) {
            return plus(time, seconds, ValueType.INTERVAL, minus, call);
        }
        Expression whole = time instanceof Spelled
                        && ((Spelled) time).is(call.scope.translation.target.template(Operation.NOW_SECONDS))
                ? time
                : call.truncated(time, DatePart.SECOND);
        return plus(whole, Spelled.of(ValueType.INTERVAL, "ROUND({0})", seconds), ValueType.INTERVAL, minus, call);
    }

    static Expression plus(Expression time, Expression amount, ValueType type, boolean minus, Call call)
            throws SQLException {
        Expression signed = minus ? Spelled.of(type, "(-{0})", amount) : amount;
        return type == ValueType.MONTHS
                ? call.spell(
                        Operation.ADD_MONTHS,
                        ValueType.TIME,
                        call.time(time),
                        call.spell(Operation.AS_INTEGER, ValueType.INTEGER, signed))
                : call.spell(Operation.ADD_SECONDS, ValueType.TIME, call.time(time), signed);
    }

    private static @Nullable Object compare(ComparisonOperator comparison, Scope scope) throws SQLException {
        List<Expression> sides = alike(List.of(comparison.getLeftExpression(), comparison.getRightExpression()), scope);
        comparison.setLeftExpression(sides.get(0));
        comparison.setRightExpression(sides.get(1));
        return null;
    }

    private static @Nullable Object between(Between between, Scope scope) throws SQLException {
        List<Expression> sides = alike(
                List.of(
                        between.getLeftExpression(),
                        between.getBetweenExpressionStart(),
                        between.getBetweenExpressionEnd()),
                scope);
        between.withLeftExpression(sides.get(0))
                .withBetweenExpressionStart(sides.get(1))
                .setBetweenExpressionEnd(sides.get(2));
        return null;
    }

    /** Brings values that are compared into one form: seconds if any is an interval, and SQLite's times into text. */
    private static List<Expression> alike(List<Expression> sides, Scope scope) throws SQLException {
        Call call = Call.named("a comparison of times", scope);
        Set<ValueType> types = EnumSet.noneOf(ValueType.class);
        for (Expression side : sides) {
            types.add(call.typeOf(side));
        }
        boolean own = scope.translation.source == Source.TARGET;
        boolean lengths = types.contains(ValueType.INTERVAL)
                && !types.contains(ValueType.UNKNOWN)
                && !(own && call.targetHas(Target.Feature.INTERVAL_ARITHMETIC));
        boolean untyped = types.contains(ValueType.TIME) && call.targetHas(Target.Feature.UNTYPED_TIMES) && !own;
        if (untyped && !lengths && sides.stream().allMatch(TimeArithmetic::isStored)) {
            return asNumbersOrTexts(sides, call);
        }
        List<Expression> alike = new ArrayList<>();
        for (Expression side : sides) {
            alike.add(
                    lengths
                            ? Intervals.amount(side, call)
                            : untyped && !(side instanceof AnyComparisonExpression) ? call.time(side) : side);
        }
        return alike;
    }

    private static boolean isStored(Expression side) {
        return Nodes.bare(side) instanceof Column || Nodes.bare(side) instanceof JdbcParameter;
    }

    /** Times that are all milliseconds compare as they are. Making local times of them would take a system call each. */
    private static List<Expression> asNumbersOrTexts(List<Expression> sides, Call call) throws SQLException {
        Expression allNumbers = new Spelled(
                ValueType.UNKNOWN,
                IntStream.range(0, sides.size())
                        .mapToObj(side -> "typeof({" + side + "}) = 'integer'")
                        .collect(joining(" AND ")),
                sides);
        List<Expression> alike = new ArrayList<>();
        for (Expression side : sides) {
            alike.add(Spelled.of(
                    ValueType.UNKNOWN, "CASE WHEN {0} THEN {1} ELSE {2} END", allNumbers, side, call.time(side)));
        }
        return alike;
    }

    private static @Nullable Object extract(ExtractExpression extract, Scope scope) throws SQLException {
        Call call = Call.named("EXTRACT", scope);
        String field = extract.getName().toUpperCase(Locale.ROOT);
        Expression from = extract.getExpression();
        if (scope.translation.source == Source.TARGET || !field.matches("YEAR|MONTH|DAY|HOUR|MINUTE|SECOND")) {
            return null;
        }
        if (call.typeOf(from) == ValueType.INTERVAL || call.typeOf(from) == ValueType.DAYS) {
            Expression seconds = Intervals.amount(from, call);
            Expression within = field.equals("DAY")
                    ? seconds
                    : Spelled.of(
                            ValueType.DECIMAL,
                            "MOD({0}, " + Map.of("HOUR", 86_400, "MINUTE", 3600).getOrDefault(field, 60) + ".000000)",
                            seconds);
            return field.equals("SECOND")
                    ? within
                    : call.spell(
                            Operation.WHOLE,
                            ValueType.INTEGER,
                            call.spell(
                                    Operation.DIVIDE,
                                    ValueType.DECIMAL,
                                    within,
                                    new LongValue(Intervals.SECONDS.getOrDefault(field, 1L))));
        }
        if (field.equals("SECOND")) {
            return call.spell(
                    Operation.SECONDS_BETWEEN,
                    ValueType.DECIMAL,
                    call.time(from),
                    call.truncated(from, DatePart.MINUTE));
        }
        return call.targetHas(Target.Feature.UNTYPED_TIMES) || !call.time(from).equals(from)
                ? field(field, from, call)
                : null;
    }

    static Expression field(String field, Expression time, Call call) throws SQLException {
        if (call.scope.translation.target.template(Operation.EXTRACT) != null) {
            return call.spell(Operation.EXTRACT, ValueType.INTEGER, Spelled.verbatim(field), call.time(time));
        }
        MaskPart part = Map.of("YEAR", MaskPart.YYYY, "MONTH", MaskPart.MM, "DAY", MaskPart.DD, "HOUR", MaskPart.HH24)
                .getOrDefault(field, MaskPart.MI);
        return call.spell(
                Operation.AS_INTEGER,
                ValueType.INTEGER,
                call.scope.translation.spell(
                        call.name, call.scope.translation.target.format(part), ValueType.TEXT, call.time(time)));
    }

    /** A translated interval is a bare number, which the application must not be given in its place. */
    static void refuseIntervalResults(Object tree, Scope root) throws SQLException {
        if (!(tree instanceof PlainSelect) || root.translation.source == Source.TARGET) {
            return;
        }
        Scope scope = root.enter(tree);
        for (SelectItem<?> item : ((PlainSelect) tree).getSelectItems()) {
            if (ValueTypes.of(item.getExpression(), scope).isInterval()) {
                throw Refusal.untranslatable(
                        "an interval as a result column", "Select the times, or EXTRACT the interval's fields");
            }
        }
    }
}
