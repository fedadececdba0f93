package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.DatePart;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.ValueTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.TranscodingFunction;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import org.jspecify.annotations.Nullable;

/** T-SQL's functions and operators. */
final class SqlServerRules {
    private static final Map<String, String> UNITS = new HashMap<>();

    static {
        Map.of(
                        "YEAR",
                        "YY YYYY",
                        "QUARTER",
                        "QQ Q",
                        "MONTH",
                        "MM M",
                        "WEEK",
                        "WK WW",
                        "DAY",
                        "DD D DAYOFYEAR DY Y",
                        "HOUR",
                        "HH",
                        "MINUTE",
                        "MI N",
                        "SECOND",
                        "SS S",
                        "MILLISECOND",
                        "MS",
                        "MICROSECOND",
                        "MCS")
                .forEach((unit, others) ->
                        List.of((unit + " " + others).split(" ")).forEach(name -> UNITS.put(name, unit)));
    }

    static final List<Rule> RULES = List.of(
            clock("GETDATE", Operation.NOW),
            clock("SYSDATETIME", Operation.NOW),
            clock("SYSDATETIMEOFFSET", Operation.NOW),
            clock("GETUTCDATE", Operation.UTC_NOW),
            clock("SYSUTCDATETIME", Operation.UTC_NOW),
            Rule.function("NEWID", 0, 0, (call, scope) -> call.spell(Operation.UUID_TEXT, ValueType.TEXT)),
            Rule.function("COUNT_BIG", 1, 1, (call, scope) -> new Function("COUNT", call.get(0))),
            shared("DATEADD", 3, SqlServerRules::dateAdd),
            shared("DATEDIFF", 3, SqlServerRules::dateDiff),
            shared("DATEDIFF_BIG", 3, SqlServerRules::dateDiff),
            shared("ISNULL", 2, (call, scope) -> new Function("COALESCE", call.get(0), call.get(1))),
            shared(
                    "IIF",
                    3,
                    (call, scope) -> new Spelled(
                            ValueTypes.common(call.arguments.subList(1, 3), scope),
                            "CASE WHEN {0} THEN {1} ELSE {2} END",
                            call.arguments)),
            shared(
                    "LEN",
                    1,
                    (call, scope) -> call.spell(
                            Operation.LENGTH,
                            ValueType.INTEGER,
                            call.spell(Operation.TRIM_END, ValueType.TEXT, Nodes.text(" "), call.text(call.get(0))))),
            Rule.function(Source.SQLSERVER, "CONCAT", 2, Integer.MAX_VALUE, SqlServerRules::concat),
            Rule.function(
                    Source.SQLSERVER,
                    "POWER",
                    2,
                    2,
                    (call, scope) -> call.typeOf(call.get(0)) != ValueType.INTEGER
                            ? null
                            : call.spell(
                                    Operation.AS_INTEGER,
                                    ValueType.INTEGER,
                                    call.spell(
                                            Operation.WHOLE,
                                            ValueType.INTEGER,
                                            new Function("POWER", call.get(0), call.get(1))))),
            Rule.onSign(new Rule.WordSign(Source.SQLSERVER, "+"), Addition.class, SqlServerRules::plus),
            Rule.onSign(
                    new Rule.WordSign(Source.SQLSERVER, "CONVERT"), TranscodingFunction.class, SqlServerRules::convert),
            Rule.refused("SCOPE_IDENTITY", "Use getGeneratedKeys, or OUTPUT inserted.id"));

    private SqlServerRules() {}

    private static Rule clock(String name, Operation operation) {
        return Rule.function(name, 0, 0, (call, scope) -> call.spell(operation, ValueType.TIME));
    }

    /** No other source has the function with so many arguments, so it needs no other mark. */
    private static Rule shared(String name, int arguments, Rule.Change<Call> change) {
        return Rule.function(name, arguments, arguments, change);
    }

    private static String unit(Call call) throws SQLException {
        String unit = UNITS.get(call.get(0).toString().replace("'", "").toUpperCase(Locale.ROOT));
        if (unit == null) {
            throw call.refusal("with this unit", "Use one from MICROSECOND to YEAR");
        }
        return unit;
    }

    /** The number is cut to a whole one, and 0 stands for 1900-01-01. */
    private static Object dateAdd(Call call, Scope scope) throws SQLException {
        Expression number = call.typeOf(call.get(1)) == ValueType.INTEGER
                ? call.get(1)
                : call.spell(Operation.WHOLE, ValueType.INTEGER, call.number(call.get(1)));
        Expression length = Intervals.of(number, unit(call), call);
        return TimeArithmetic.plus(time(call.get(2)), length, call.typeOf(length), false, call);
    }

    private static Expression time(Expression operand) {
        return operand.toString().equals("0") ? Nodes.text("1900-01-01 00:00:00") : operand;
    }

    /** It counts the boundaries of the unit that lie between the times, not whole units. */
    private static Object dateDiff(Call call, Scope scope) throws SQLException {
        String unit = unit(call);
        Expression from = time(call.get(1));
        Expression to = time(call.get(2));
        if (unit.equals("MONTH") || unit.equals("YEAR")) {
            Expression years = Spelled.of(
                    ValueType.INTEGER,
                    "({0} - {1})",
                    TimeArithmetic.field("YEAR", to, call),
                    TimeArithmetic.field("YEAR", from, call));
            return call.spell(
                    Operation.AS_INTEGER,
                    ValueType.INTEGER,
                    unit.equals("YEAR")
                            ? years
                            : Spelled.of(
                                    ValueType.INTEGER,
                                    "({0} * 12 + {1} - {2})",
                                    years,
                                    TimeArithmetic.field("MONTH", to, call),
                                    TimeArithmetic.field("MONTH", from, call)));
        }
        if (unit.equals("WEEK") || unit.equals("QUARTER")) {
            throw call.refusal("in weeks or quarters", "Count days or months");
        }
        if (unit.startsWith("MI") && !unit.equals("MINUTE")) {
            String count = "FLOOR({n} * " + (unit.equals("MILLISECOND") ? "1000" : "1000000") + ")";
            Expression epoch = call.time(Nodes.text("1970-01-01 00:00:00"));
            return call.spell(
                    Operation.AS_INTEGER,
                    ValueType.INTEGER,
                    Spelled.of(
                            ValueType.INTEGER,
                            "(" + count.replace("{n}", "{0}") + " - " + count.replace("{n}", "{1}") + ")",
                            call.spell(Operation.SECONDS_BETWEEN, ValueType.DECIMAL, call.time(to), epoch),
                            call.spell(Operation.SECONDS_BETWEEN, ValueType.DECIMAL, call.time(from), epoch)));
        }
        DatePart part = DatePart.valueOf(unit);
        Expression seconds = call.spell(
                Operation.SECONDS_BETWEEN, ValueType.DECIMAL, call.truncated(to, part), call.truncated(from, part));
        return call.spell(
                Operation.AS_INTEGER,
                ValueType.INTEGER,
                Spelled.of(ValueType.DECIMAL, "ROUND({0} / " + Intervals.SECONDS.get(unit) + ")", seconds));
    }

    /** Its null is an empty text. */
    private static Object concat(Call call, Scope scope) throws SQLException {
        List<Expression> texts = new ArrayList<>();
        for (Expression argument : call.arguments) {
            texts.add(call.orEmpty(argument));
        }
        return call.concat(texts);
    }

    /** It joins texts, unless the other side is a number. MySQL would add them, and get 0. */
    private static @Nullable Object plus(Addition plus, Scope scope) throws SQLException {
        Call call = Call.named("+", scope);
        List<Expression> sides = List.of(plus.getLeftExpression(), plus.getRightExpression());
        Set<ValueType> types = EnumSet.of(call.typeOf(sides.get(0)), call.typeOf(sides.get(1)));
        boolean texts = types.contains(ValueType.TEXT)
                && Set.of(ValueType.TEXT, ValueType.UNKNOWN).containsAll(types);
        return texts && scope.translation.source == Source.SQLSERVER ? call.concat(sides) : null;
    }

    private static @Nullable Object convert(TranscodingFunction convert, Scope scope) throws SQLException {
        Call call = Call.named("CONVERT", scope);
        if (scope.translation.source != Source.SQLSERVER || convert.getColDataType() == null) {
            return null;
        }
        if (convert.getTranscodingName() != null) {
            throw call.refusal("with a style", "Format the value in the application");
        }
        return ValueRules.cast(convert.getExpression(), convert.getColDataType().toString(), call);
    }
}
