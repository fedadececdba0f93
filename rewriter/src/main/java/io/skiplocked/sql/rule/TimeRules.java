package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.DatePart;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Spelled;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TimezoneExpression;
import org.jspecify.annotations.Nullable;

/** Oracle's clock and its functions on times. */
final class TimeRules {
    static final Set<String> CLOCKS = Set.of(
            "SYSDATE",
            "SYSTIMESTAMP",
            "CURRENT_TIMESTAMP",
            "LOCALTIMESTAMP",
            "CURRENT_DATE",
            "GETDATE",
            "GETUTCDATE",
            "SYSDATETIME",
            "SYSUTCDATETIME",
            "TO_DATE",
            "TO_TIMESTAMP",
            "NUMTODSINTERVAL",
            "ADD_MONTHS");

    private static final Set<String> STANDARD_CLOCKS = Set.of("CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "CURRENT_DATE");
    private static final Map<String, DatePart> UNITS = Map.ofEntries(
            Map.entry("MI", DatePart.MINUTE),
            Map.entry("HH", DatePart.HOUR),
            Map.entry("HH12", DatePart.HOUR),
            Map.entry("HH24", DatePart.HOUR),
            Map.entry("DD", DatePart.DAY),
            Map.entry("DDD", DatePart.DAY),
            Map.entry("J", DatePart.DAY),
            Map.entry("IW", DatePart.WEEK),
            Map.entry("MM", DatePart.MONTH),
            Map.entry("MON", DatePart.MONTH),
            Map.entry("MONTH", DatePart.MONTH),
            Map.entry("YYYY", DatePart.YEAR),
            Map.entry("YEAR", DatePart.YEAR),
            Map.entry("YY", DatePart.YEAR),
            Map.entry("Y", DatePart.YEAR));

    static final List<Rule> RULES = List.of(
            Rule.pseudoColumn(
                    "SYSDATE",
                    (column, scope) -> Call.named("SYSDATE", scope).spell(Operation.NOW_SECONDS, ValueType.TIME)),
            Rule.pseudoColumn(
                    "SYSTIMESTAMP",
                    (column, scope) -> Call.named("SYSTIMESTAMP", scope).spell(Operation.NOW, ValueType.TIME)),
            Rule.function("SYSTIMESTAMP", 0, 1, (call, scope) -> call.spell(Operation.NOW, ValueType.TIME)),
            Rule.onSign(statement -> statement.hasAny(STANDARD_CLOCKS), Expression.class, TimeRules::standardClock),
            Rule.onSign(TimeRules::showsLiteral, DateTimeLiteralExpression.class, TimeRules::literal),
            Rule.onSign(
                    statement -> statement.tokens.has("AT", "TIME", "ZONE"),
                    TimezoneExpression.class,
                    TimeRules::atTimeZone),
            Rule.function("SYS_EXTRACT_UTC", 1, 1, (call, scope) -> utc(call.get(0), call)),
            Rule.function("NUMTODSINTERVAL", 2, 2, (call, scope) -> Intervals.of(call.get(0), call.literal(1), call)),
            Rule.function("NUMTOYMINTERVAL", 2, 2, (call, scope) -> Intervals.of(call.get(0), call.literal(1), call)),
            Rule.function("ADD_MONTHS", 2, 2, TimeRules::addMonths),
            Rule.function(Source.ORACLE, "LAST_DAY", 1, 1, TimeRules::lastDay),
            Rule.function(Source.ORACLE, "TRUNC", 1, 2, TimeRules::trunc),
            Rule.function(Source.ORACLE, "TO_DATE", 1, 3, TimeRules::toTime),
            Rule.function(Source.ORACLE, "TO_TIMESTAMP", 1, 3, TimeRules::toTime),
            Rule.function(Source.ORACLE, "TO_CHAR", 1, 3, TimeRules::toChar),
            Rule.refused("MONTHS_BETWEEN", "Compare the times with ADD_MONTHS instead"),
            Rule.refused("NEXT_DAY", "Add days to TRUNC(time, 'IW') instead"),
            Rule.refused("FROM_TZ", "Convert between zones in the application"),
            Rule.refused("NEW_TIME", "Convert between zones in the application"),
            Rule.refused("TO_TIMESTAMP_TZ", "Bind an OffsetDateTime instead"),
            Rule.refused("TO_DSINTERVAL", "Use NUMTODSINTERVAL"));

    private TimeRules() {}

    /** MySQL's has no fractions, and PostgreSQL's stands still for the whole transaction. */
    private static @Nullable Object standardClock(Expression node, Scope scope) throws SQLException {
        boolean named = node instanceof TimeKeyExpression
                || Nodes.isPseudoColumn(node, "LOCALTIMESTAMP")
                || node instanceof Function;
        String name = !named
                ? ""
                : node instanceof Function
                        ? Nodes.name((Function) node)
                        : node.toString().toUpperCase(Locale.ROOT).replace("()", "");
        boolean date = name.equals("CURRENT_DATE");
        if (!STANDARD_CLOCKS.contains(name)
                || scope.translation.source == Source.TARGET
                || (date && scope.translation.source != Source.ORACLE)) {
            return null;
        }
        return Call.named(name, scope).spell(date ? Operation.NOW_SECONDS : Operation.NOW, ValueType.TIME);
    }

    private static boolean showsLiteral(Mentions statement) {
        return statement.targetHas(Target.Feature.UNTYPED_TIMES)
                && (statement.tokens.has("DATE") || statement.tokens.has("TIMESTAMP"));
    }

    private static @Nullable Object literal(DateTimeLiteralExpression literal, Scope scope) throws SQLException {
        return scope.translation.target.has(Target.Feature.UNTYPED_TIMES)
                ? Call.named("a time literal", scope).time(new StringValue(literal.getValue()))
                : null;
    }

    /** Most targets keep no zone with a time. */
    private static @Nullable Object atTimeZone(TimezoneExpression zoned, Scope scope) throws SQLException {
        if (scope.translation.source == Source.TARGET) {
            return null;
        }
        throw Refusal.untranslatable(
                "AT TIME ZONE", "Use SYS_EXTRACT_UTC or GETUTCDATE(), or convert in the application");
    }

    private static Expression utc(Expression time, Call call) throws SQLException {
        boolean now =
                time instanceof Spelled && ((Spelled) time).is(call.scope.translation.target.template(Operation.NOW));
        return now
                ? call.spell(Operation.UTC_NOW, ValueType.TIME)
                : call.spell(Operation.TO_UTC, ValueType.TIME, call.time(time));
    }

    /** The last day of a month goes to the last day of the other. */
    private static Object addMonths(Call call, Scope scope) throws SQLException {
        Expression time = call.truncated(call.get(0), DatePart.SECOND);
        Expression months = call.spell(Operation.WHOLE, ValueType.INTEGER, call.number(call.get(1)));
        Expression nextDay = plusDays(time, new LongValue(1), false, call);
        return Spelled.of(
                ValueType.TIME,
                "CASE WHEN {0} = 1 THEN {1} ELSE {2} END",
                TimeArithmetic.field("DAY", nextDay, call),
                plusDays(
                        TimeArithmetic.plus(nextDay, months, ValueType.MONTHS, false, call),
                        new LongValue(1),
                        true,
                        call),
                TimeArithmetic.plus(time, months, ValueType.MONTHS, false, call));
    }

    /** Oracle's keeps the time of day. */
    private static Object lastDay(Call call, Scope scope) throws SQLException {
        Expression time = call.truncated(call.get(0), DatePart.SECOND);
        Expression first = plusDays(
                time, Spelled.of(ValueType.INTEGER, "({0} - 1)", TimeArithmetic.field("DAY", time, call)), true, call);
        return plusDays(
                TimeArithmetic.plus(first, new LongValue(1), ValueType.MONTHS, false, call),
                new LongValue(1),
                true,
                call);
    }

    private static Expression plusDays(Expression time, Expression days, boolean minus, Call call) throws SQLException {
        return TimeArithmetic.plus(time, Intervals.of(days, "DAY", call), ValueType.INTERVAL, minus, call);
    }

    private static Object trunc(Call call, Scope scope) throws SQLException {
        boolean hasUnit = call.arguments.size() == 2 && Nodes.literal(call.get(1)) != null;
        if (!hasUnit && !call.isTime(call.get(0))) {
            return call.arguments.size() == 1
                    ? call.spell(Operation.WHOLE, ValueType.INTEGER, call.number(call.get(0)))
                    : call.spell(Operation.TRUNCATE, ValueType.DECIMAL, call.number(call.get(0)), call.get(1));
        }
        DatePart part = call.arguments.size() == 1
                ? DatePart.DAY
                : UNITS.get(call.literal(1).toUpperCase(Locale.ROOT));
        if (part == null) {
            throw call.refusal("to this unit", "Use MI, HH, DD, IW, MM or YYYY");
        }
        return call.truncated(call.get(0), part);
    }

    /** The driver reads the text itself, since MySQL would turn a bad one into null. */
    private static void refuseLanguage(Call call) throws SQLException {
        if (call.arguments.size() > 2) {
            throw call.refusal("with NLS parameters", "Leave them out: names of months and days are English");
        }
    }

    private static Object toTime(Call call, Scope scope) throws SQLException {
        refuseLanguage(call);
        Expression text = Nodes.bare(call.get(0));
        if (text instanceof NullValue) {
            return call.time(text);
        }
        if (call.arguments.size() == 1) {
            throw call.refusal("without a mask, which would depend on the session's format", "Give the mask");
        }
        Mask mask = new Mask(call.literal(1), call);
        if (!mask.namesMonthAndYear()) {
            throw call.refusal("with no year or month in its mask", "Give the whole date");
        }
        if (text instanceof JdbcParameter) {
            int marker = ((JdbcParameter) text).getIndex();
            return call.time(scope.translation.marker(
                    (binder, position) -> binder.value(mask.parse(binder.text(marker)), position)));
        }
        String literal = Nodes.literal(text);
        if (literal == null) {
            throw call.refusal(
                    "of a text that is neither a literal nor a marker", "CAST a text in ISO form AS TIMESTAMP");
        }
        String parsed = mask.parse(literal);
        return call.time(parsed == null ? new NullValue() : Nodes.text(parsed));
    }

    private static Object toChar(Call call, Scope scope) throws SQLException {
        refuseLanguage(call);
        if (call.arguments.size() == 1) {
            return call.text(call.get(0));
        }
        if (call.typeOf(call.get(0)).isNumber()) {
            throw call.refusal(
                    "of a number with a mask", "Use TO_CHAR without one, and LPAD, or format it in the application");
        }
        return new Mask(call.literal(1), call).format(call.get(0), call);
    }
}
