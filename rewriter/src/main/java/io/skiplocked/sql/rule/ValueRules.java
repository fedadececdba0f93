package io.skiplocked.sql.rule;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.ColumnType;
import io.skiplocked.sql.target.DatePart;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.ValueTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.arithmetic.Division;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/** Oracle's nulls, choices and numbers, and casts in every source. */
final class ValueRules {
    static final List<Rule> RULES = List.of(
            Rule.function("NVL", 2, 2, (call, scope) -> new Function("COALESCE", call.get(0), call.get(1))),
            Rule.function(
                    "NVL2",
                    3,
                    3,
                    (call, scope) -> Spelled.of(
                            ValueTypes.common(call.arguments.subList(1, 3), scope),
                            "CASE WHEN {0} IS NOT NULL THEN {1} ELSE {2} END",
                            tested(call.get(0), call),
                            call.get(1),
                            call.get(2))),
            Rule.function("DECODE", 3, Integer.MAX_VALUE, ValueRules::decode),
            Rule.function(Source.ORACLE, "GREATEST", 2, Integer.MAX_VALUE, ValueRules::extreme),
            Rule.function(Source.ORACLE, "LEAST", 2, Integer.MAX_VALUE, ValueRules::extreme),
            Rule.function(Source.ORACLE, "MOD", 2, 2, ValueRules::mod),
            Rule.function(Source.ORACLE, "ROUND", 1, 2, ValueRules::round),
            Rule.function(Source.ORACLE, "TO_NUMBER", 1, 3, ValueRules::toNumber),
            Rule.function(
                    "BITAND",
                    2,
                    2,
                    (call, scope) -> call.targetHas(Target.Feature.LIMIT)
                            ? Spelled.of(ValueType.INTEGER, "({0} & {1})", call.get(0), call.get(1))
                            : null),
            Rule.function("SYS_GUID", 0, 0, (call, scope) -> call.spell(Operation.UUID_BYTES, ValueType.BINARY)),
            Rule.onWord(
                    "DBMS_RANDOM",
                    Expression.class,
                    (node, scope) -> (node instanceof Column || node instanceof Function)
                                    && node.toString().matches("(?i)DBMS_RANDOM\\.VALUE(\\(\\))?")
                            ? Call.named("DBMS_RANDOM", scope).spell(Operation.RANDOM, ValueType.FLOAT)
                            : null),
            Rule.onSign(statement -> statement.tokens.has("/"), Division.class, ValueRules::divide),
            Rule.onSign(
                    statement -> statement.tokens.has("CAST"),
                    CastExpression.class,
                    (cast, scope) -> cast.keyword == null
                            ? null
                            : cast(
                                    cast.getLeftExpression(),
                                    cast.getColDataType().toString(),
                                    Call.named("CAST", scope))),
            Rule.onSign(ValueRules::showsTestedMarker, IsNullExpression.class, (test, scope) -> {
                test.setLeftExpression(tested(test.getLeftExpression(), Call.named("IS NULL", scope)));
                return null;
            }),
            Rule.refused("SYS_CONTEXT", "Ask the connection's metadata, or the target's own function"),
            Rule.refused("USERENV", "Ask the connection's metadata, or the target's own function"));

    private ValueRules() {}

    private static boolean showsTestedMarker(Mentions statement) {
        int is = statement.targetHas(Target.Feature.UNTYPED_MARKERS) ? statement.tokens.find(0, "IS") : -1;
        while (is >= 0 && statement.tokens.get(is - 1).kind != Token.Kind.MARKER) {
            is = statement.tokens.find(is + 1, "IS");
        }
        return is >= 0;
    }

    /** PostgreSQL must know the type even of a marker that it only tests for null. */
    private static Expression tested(Expression value, Call call) throws SQLException {
        return value instanceof JdbcParameter && call.targetHas(Target.Feature.UNTYPED_MARKERS)
                ? call.spell(Operation.AS_TEXT, ValueType.TEXT, value)
                : value;
    }

    /** Unlike CASE, it finds null equal to null. */
    private static Object decode(Call call, Scope scope) throws SQLException {
        StringBuilder template = new StringBuilder("CASE");
        List<Expression> results = new ArrayList<>();
        int at = 1;
        for (; at + 1 < call.arguments.size(); at += 2) {
            Expression sought = Nodes.bare(call.get(at));
            boolean neverNull = sought instanceof LongValue || sought instanceof StringValue;
            String test = sought instanceof NullValue
                    ? "{0} IS NULL"
                    : neverNull ? "{0} = {n}" : "{0} = {n} OR ({0} IS NULL AND {n} IS NULL)";
            template.append(" WHEN ")
                    .append(test.replace("{n}", "{" + at + "}"))
                    .append(" THEN {")
                    .append(at + 1)
                    .append('}');
            results.add(call.get(at + 1));
        }
        results.addAll(call.arguments.subList(at, call.arguments.size()));
        ValueType type = ValueTypes.common(results, scope);
        List<Expression> operands = new ArrayList<>(call.arguments);
        // Every result takes the type of the first.
        for (int i = 2; type == ValueType.TEXT && i < operands.size(); i += i + 2 == operands.size() ? 1 : 2) {
            operands.set(i, call.typeOf(operands.get(i)).isNumber() ? call.text(operands.get(i)) : operands.get(i));
        }
        return new Spelled(
                type,
                template.append(at < call.arguments.size() ? " ELSE {" + at + "} END" : " END")
                        .toString(),
                operands);
    }

    /** Null if any argument is. PostgreSQL would pass over it. */
    private static @Nullable Object extreme(Call call, Scope scope) throws SQLException {
        if (call.targetHas(Target.Feature.INNODB)) {
            return null;
        }
        List<String> operands = IntStream.range(0, call.arguments.size())
                .mapToObj(i -> "{" + i + "}")
                .collect(toList());
        String name =
                !call.targetHas(Target.Feature.UNTYPED_TIMES) ? call.name : call.name.equals("LEAST") ? "MIN" : "MAX";
        return new Spelled(
                ValueTypes.common(call.arguments, scope),
                "CASE WHEN " + String.join(" IS NOT NULL AND ", operands) + " IS NOT NULL THEN " + name + "("
                        + Nodes.commas(operands) + ") END",
                call.arguments);
    }

    /** A divisor of 0 gives the dividend. */
    private static @Nullable Object mod(Call call, Scope scope) throws SQLException {
        boolean nonZero = call.get(1) instanceof LongValue && ((LongValue) call.get(1)).getValue() != 0;
        return nonZero
                ? null
                : Spelled.of(
                        ValueTypes.common(call.arguments, scope),
                        "CASE WHEN {1} = 0 THEN {0} ELSE MOD({0}, {1}) END",
                        call.get(0),
                        call.get(1));
    }

    /** Halves go away from zero, which targets do only for decimals. */
    private static @Nullable Object round(Call call, Scope scope) throws SQLException {
        ValueType type = call.typeOf(call.get(0));
        if (type == ValueType.TIME) {
            throw call.refusal("of a time", "Add half the unit, and use TRUNC");
        }
        Expression number = type == ValueType.FLOAT
                ? call.spell(Operation.AS_NUMBER, ValueType.DECIMAL, call.get(0))
                : call.number(call.get(0));
        return number.equals(call.get(0))
                ? null
                : call.spell(Operation.ROUND, ValueType.DECIMAL, number, call.get(1, new LongValue(0)));
    }

    /** Oracle divides exactly, where MySQL keeps four places and the others none. SQL Server keeps none. */
    private static @Nullable Object divide(Division division, Scope scope) throws SQLException {
        Call call = Call.named("/", scope);
        Expression left = division.getLeftExpression();
        Expression right = division.getRightExpression();
        ValueType type = call.typeOf(division);
        if (scope.translation.source == Source.SQLSERVER) {
            return type == ValueType.INTEGER && scope.translation.target.template(Operation.WHOLE_QUOTIENT) != null
                    ? call.spell(Operation.WHOLE_QUOTIENT, type, left, right)
                    : null;
        }
        if (scope.translation.source != Source.ORACLE || type.isInterval() || type == ValueType.FLOAT) {
            return null;
        }
        return call.spell(
                Operation.DIVIDE, type == ValueType.DAYS ? type : ValueType.DECIMAL, left, call.number(right));
    }

    static @Nullable Expression cast(Expression value, String typeName, Call call) throws SQLException {
        Translation translation = call.scope.translation;
        DeclaredType declared = DeclaredType.ofCast(Lexer.scanNeutral(typeName), translation.source);
        if (declared == null) {
            return null;
        }
        ColumnType type = declared.type;
        String template = "CAST({0} AS " + translation.target.castType(type, declared.size) + ")";
        if (type == ColumnType.TIMESTAMP || type == ColumnType.TIMESTAMP_WITH_ZONE) {
            // Targets would round the fraction, and SQL Server's DATE has no time of day.
            DatePart cut = declared.size.isEmpty() ? DatePart.DAY : declared.size.equals("0") ? DatePart.SECOND : null;
            return cut != null ? call.truncated(value, cut) : call.spell(Operation.AS_TIME, ValueType.TIME, value);
        }
        if (type.isText()) {
            return Spelled.of(ValueType.TEXT, template, call.text(value));
        }
        boolean whole = type == ColumnType.SMALLINT || type == ColumnType.INTEGER || type == ColumnType.BIGINT;
        if (whole && call.typeOf(value) != ValueType.INTEGER) {
            return Spelled.of(
                    ValueType.INTEGER,
                    template,
                    translation.source == Source.SQLSERVER
                            ? call.spell(Operation.WHOLE, ValueType.INTEGER, call.number(value))
                            : call.spell(Operation.ROUND, ValueType.INTEGER, call.number(value), new LongValue(0)));
        }
        boolean bytes = type == ColumnType.VARBINARY || type == ColumnType.BLOB;
        return Spelled.of(whole ? ValueType.INTEGER : bytes ? ValueType.BINARY : ValueType.DECIMAL, template, value);
    }

    private static Object toNumber(Call call, Scope scope) throws SQLException {
        if (call.arguments.size() > 1) {
            throw call.refusal("with a mask", "Parse the number in the application");
        }
        return call.spell(Operation.AS_NUMBER, ValueType.DECIMAL, call.get(0));
    }
}
