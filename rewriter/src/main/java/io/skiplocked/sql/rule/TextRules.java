package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Spelled;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.operators.arithmetic.Concat;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import org.jspecify.annotations.Nullable;

/** Oracle's texts. An empty one is null, so every function that could give one gives null instead. */
final class TextRules {
    private static final Expression BLANK = Nodes.text(" ");
    private static final Expression EMPTY = Spelled.of(ValueType.TEXT, "''");
    private static final Expression TO_THE_END = new LongValue(1_000_000_000);

    static final List<Rule> RULES = List.of(
            Rule.onSign(TextRules::showsEmptyString, StringValue.class, TextRules::emptyString),
            Rule.onSign(statement -> statement.tokens.has("||"), Concat.class, TextRules::bars),
            Rule.onSign(TextRules::showsLike, LikeExpression.class, TextRules::like),
            Rule.onSign(new Rule.WordSign(Source.ORACLE, "TRIM"), TrimFunction.class, TextRules::trim),
            Rule.function(Source.ORACLE, "CONCAT", 2, Integer.MAX_VALUE, (call, scope) -> joined(call.arguments, call)),
            Rule.function(
                    Source.ORACLE,
                    "LTRIM",
                    1,
                    2,
                    (call, scope) -> trimmed(Operation.TRIM_START, call.get(1, BLANK), call.get(0), call)),
            Rule.function(
                    Source.ORACLE,
                    "RTRIM",
                    1,
                    2,
                    (call, scope) -> trimmed(Operation.TRIM_END, call.get(1, BLANK), call.get(0), call)),
            Rule.function(
                    Source.ORACLE,
                    "LENGTH",
                    1,
                    1,
                    (call, scope) -> call.typeOf(call.get(0)) == ValueType.BINARY
                            ? null
                            : call.spell(Operation.LENGTH, ValueType.INTEGER, call.text(call.get(0)))),
            Rule.function(Source.ORACLE, "SUBSTR", 2, 3, TextRules::substr),
            Rule.function(Source.ORACLE, "INSTR", 2, 4, TextRules::instr),
            Rule.function(
                    Source.ORACLE,
                    "REPLACE",
                    2,
                    3,
                    (call, scope) -> call.nullIfEmpty(Spelled.of(
                            ValueType.TEXT,
                            "REPLACE({0}, {1}, {2})",
                            call.text(call.get(0)),
                            call.orEmpty(call.get(1)),
                            call.orEmpty(call.get(2, EMPTY))))),
            Rule.function(Source.ORACLE, "LPAD", 2, 3, (call, scope) -> padded(Operation.PAD_START, call)),
            Rule.function(Source.ORACLE, "RPAD", 2, 3, (call, scope) -> padded(Operation.PAD_END, call)),
            Rule.function(
                    Source.ORACLE,
                    "CHR",
                    1,
                    1,
                    (call, scope) -> call.spell(Operation.CHARACTER, ValueType.TEXT, call.get(0))),
            Rule.function("TO_CLOB", 1, 1, (call, scope) -> call.text(call.get(0))),
            Rule.function("EMPTY_CLOB", 0, 0, (call, scope) -> EMPTY),
            Rule.function("EMPTY_BLOB", 0, 0, (call, scope) -> call.spell(Operation.UNHEX, ValueType.BINARY, EMPTY)),
            Rule.function("RAWTOHEX", 1, 1, (call, scope) -> call.spell(Operation.HEX, ValueType.TEXT, call.get(0))),
            Rule.function(
                    "HEXTORAW", 1, 1, (call, scope) -> call.spell(Operation.UNHEX, ValueType.BINARY, call.get(0))),
            Rule.function("UPSHIFT", 1, 1, (call, scope) -> new Function("UPPER", call.get(0))),
            Rule.refused("LISTAGG", "Join the texts in the application"),
            Rule.refused("NLSSORT", "Give the column the collation that it needs"));

    private TextRules() {}

    private static boolean showsEmptyString(Mentions statement) {
        if (statement.translation.source == Source.ORACLE) {
            for (Token token : statement.tokens) {
                if (token.kind == Token.Kind.STRING && token.value.isEmpty()) {
                    return true;
                }
            }
        }
        return false;
    }

    private static @Nullable Object emptyString(StringValue literal, Scope scope) {
        if (scope.translation.source != Source.ORACLE || !literal.getValue().isEmpty()) {
            return null;
        }
        scope.translation.noteEmptyString();
        return new NullValue();
    }

    /** On MySQL, {@code ||} means OR. */
    private static @Nullable Object bars(Concat bars, Scope scope) throws SQLException {
        Call call = Call.named("||", scope);
        List<Expression> sides = List.of(bars.getLeftExpression(), bars.getRightExpression());
        if (scope.translation.source == Source.ORACLE) {
            return joined(sides, call);
        }
        return scope.translation.source == Source.TARGET ? null : call.concat(sides);
    }

    /** Oracle passes over a null, and gives null only if nothing is left. */
    private static Expression joined(List<Expression> operands, Call call) throws SQLException {
        List<Expression> texts = new ArrayList<>();
        boolean mayBeEmpty = true;
        for (Expression operand : operands) {
            Joined earlier = Joined.of(operand);
            boolean literal = Nodes.literal(operand) != null;
            texts.addAll(earlier != null ? earlier.texts : List.of(literal ? operand : call.orEmpty(operand)));
            mayBeEmpty &= earlier != null ? earlier.mayBeEmpty : !literal;
        }
        Expression all = call.concat(texts);
        return Spelled.of(ValueType.TEXT, "{0}", mayBeEmpty ? call.nullIfEmpty(all) : all)
                .from(new Joined(texts, mayBeEmpty));
    }

    /** What a chain of {@code ||} was made of, so that the next link can extend it instead of nesting it. */
    private static final class Joined {
        final List<Expression> texts;
        final boolean mayBeEmpty;

        Joined(List<Expression> texts, boolean mayBeEmpty) {
            this.texts = texts;
            this.mayBeEmpty = mayBeEmpty;
        }

        static @Nullable Joined of(Expression operand) {
            Object origin = operand instanceof Spelled ? ((Spelled) operand).origin() : null;
            return origin instanceof Joined ? (Joined) origin : null;
        }
    }

    private static boolean showsLike(Mentions statement) {
        Tokens tokens = statement.tokens;
        for (int like = tokens.find(0, "LIKE"); like >= 0; like = tokens.find(like + 1, "LIKE")) {
            Token pattern = tokens.get(like + 1);
            if (pattern.kind != Token.Kind.STRING || pattern.value.contains("\\") || pattern.value.contains("[")) {
                return true;
            }
        }
        return false;
    }

    /** No source has an escape character unless the statement names one. */
    private static @Nullable Object like(LikeExpression like, Scope scope) throws SQLException {
        Call call = Call.named("LIKE", scope);
        Source source = scope.translation.source;
        String pattern = Nodes.literal(like.getRightExpression());
        if (source == Source.SQLSERVER && pattern != null && pattern.contains("[")) {
            throw call.refusal("with a [set of characters]", "Use ESCAPE for a literal % or _, and OR for a choice");
        }
        if (source == Source.TARGET
                || like.getEscape() != null
                || !call.targetHas(Target.Feature.LIKE_BACKSLASH)
                || (pattern != null && !pattern.contains("\\"))) {
            return null;
        }
        like.setRightExpression(Spelled.of(
                ValueType.TEXT,
                "REPLACE({0}, {1}, {2})",
                like.getRightExpression(),
                Nodes.text("\\"),
                Nodes.text("\\\\")));
        return null;
    }

    private static @Nullable Object trim(TrimFunction trim, Scope scope) throws SQLException {
        if (scope.translation.source != Source.ORACLE) {
            return null;
        }
        TrimFunction.TrimSpecification side = trim.getTrimSpecification();
        Operation operation = side == TrimFunction.TrimSpecification.LEADING
                ? Operation.TRIM_START
                : side == TrimFunction.TrimSpecification.TRAILING ? Operation.TRIM_END : Operation.TRIM_BOTH;
        Expression from = trim.getFromExpression();
        return trimmed(
                operation,
                from == null || trim.getExpression() == null ? BLANK : trim.getExpression(),
                from == null ? trim.getExpression() : from,
                Call.named("TRIM", scope));
    }

    /** Oracle takes several characters for a set, and MySQL for a word. */
    private static Expression trimmed(Operation side, Expression characters, Expression text, Call call)
            throws SQLException {
        String set = Nodes.literal(characters);
        if (set == null || set.length() != 1) {
            throw call.refusal("of anything but one literal character", "Trim one character at a time");
        }
        return call.nullIfEmpty(call.spell(side, ValueType.TEXT, characters, call.text(text)));
    }

    /** Position 0 means 1, a negative one counts from the end, and a length below 1 gives null. */
    private static Object substr(Call call, Scope scope) throws SQLException {
        Expression text = call.text(call.get(0));
        Expression from = whole(call.get(1), call);
        Expression length = whole(call.get(2, TO_THE_END), call);
        if (!isPositive(from)) {
            from = Spelled.of(
                    ValueType.INTEGER,
                    "CASE WHEN {0} > 0 THEN {0} WHEN {0} = 0 THEN 1 WHEN {1} + {0} >= 0 THEN {1} + {0} + 1 END",
                    from,
                    call.spell(Operation.LENGTH, ValueType.INTEGER, text));
        }
        return call.nullIfEmpty(call.spell(Operation.SUBSTRING, ValueType.TEXT, text, from, positive(length)));
    }

    private static Object instr(Call call, Scope scope) throws SQLException {
        Expression from = call.get(2, new LongValue(1));
        if (!isPositive(from) || !call.get(3, new LongValue(1)).toString().equals("1")) {
            throw call.refusal(
                    "from the end, from a computed position or for a later occurrence", "Search a SUBSTR of the text");
        }
        Expression text = call.text(call.get(0));
        long skipped = ((LongValue) from).getValue() - 1;
        Expression found = call.spell(
                Operation.POSITION,
                ValueType.INTEGER,
                skipped == 0 ? text : call.spell(Operation.SUBSTRING, ValueType.TEXT, text, from, TO_THE_END),
                call.text(call.get(1)));
        return skipped == 0 ? found : Spelled.of(ValueType.INTEGER, "({0} + " + skipped + " * SIGN({0}))", found);
    }

    private static Object padded(Operation side, Call call) throws SQLException {
        return call.spell(
                side,
                ValueType.TEXT,
                call.text(call.get(0)),
                positive(whole(call.get(1), call)),
                call.text(call.get(2, BLANK)));
    }

    private static Expression whole(Expression number, Call call) throws SQLException {
        return call.typeOf(number) == ValueType.INTEGER
                ? number
                : call.spell(
                        Operation.AS_INTEGER,
                        ValueType.INTEGER,
                        call.spell(Operation.WHOLE, ValueType.INTEGER, call.number(number)));
    }

    private static Expression positive(Expression number) {
        return isPositive(number) ? number : Spelled.of(ValueType.INTEGER, "CASE WHEN {0} > 0 THEN {0} END", number);
    }

    private static boolean isPositive(Expression number) {
        return number instanceof LongValue && ((LongValue) number).getValue() > 0;
    }
}
