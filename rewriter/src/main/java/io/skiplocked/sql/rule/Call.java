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
import io.skiplocked.sql.tree.ValueTypes;
import java.sql.SQLException;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.NullValue;
import org.jspecify.annotations.Nullable;

/** A call of a source's function, and the means to spell what it does in the target's words. */
final class Call {
    final String name;
    final List<Expression> arguments;
    final Scope scope;

    Call(String name, List<Expression> arguments, Scope scope) {
        this.name = name;
        this.arguments = arguments;
        this.scope = scope;
    }

    /** For an operator or a keyword. */
    static Call named(String name, Scope scope) {
        return new Call(name, List.of(), scope);
    }

    static @Nullable Object apply(
            Function function, String name, int least, int most, Scope scope, Rule.Change<Call> change)
            throws SQLException {
        List<Expression> arguments = Nodes.arguments(function);
        boolean matches = function.getName().equalsIgnoreCase(name)
                && !function.isEscaped()
                && function.getNamedParameters() == null
                && arguments.size() >= least
                && arguments.size() <= most;
        return matches ? change.apply(new Call(name, arguments, scope), scope) : null;
    }

    Expression get(int index) {
        return arguments.get(index);
    }

    Expression get(int index, Expression otherwise) {
        return index < arguments.size() ? arguments.get(index) : otherwise;
    }

    /** An argument that must be a string literal. */
    String literal(int index) throws SQLException {
        String value = Nodes.literal(get(index));
        if (value == null) {
            throw refusal("with a format or unit that is not a literal", "Write it into the statement");
        }
        return value;
    }

    ValueType typeOf(Expression operand) throws SQLException {
        return ValueTypes.of(operand, scope);
    }

    /** An operand as text, which is empty if it is null. */
    Expression orEmpty(Expression operand) throws SQLException {
        return Spelled.of(ValueType.TEXT, "COALESCE({0}, '')", text(operand));
    }

    boolean targetHas(Target.Feature feature) {
        return scope.translation.target.has(feature);
    }

    Spelled spell(Operation operation, ValueType type, Expression... operands) throws SQLException {
        return scope.translation.spell(name, operation, type, operands);
    }

    SQLException refusal(String detail, String wayOut) {
        return Refusal.untranslatable(name + " " + detail, wayOut);
    }

    /** Whether an operand is a time. For a marker, that depends on what is bound. */
    boolean isTime(Expression operand) throws SQLException {
        return typeOf(operand) == ValueType.TIME || scope.translation.isTimeMarker(operand);
    }

    /** An operand as a timestamp that the target's functions take. */
    Expression time(Expression operand) throws SQLException {
        Expression node = Nodes.bare(operand);
        boolean typed = targetHas(Target.Feature.UNTYPED_TIMES)
                ? node instanceof Spelled && ((Spelled) node).isCanonicalTime()
                : !(node instanceof JdbcParameter || node instanceof NullValue || typeOf(node) == ValueType.TEXT);
        return typed ? operand : spell(Operation.AS_TIME, ValueType.TIME, operand);
    }

    Expression truncated(Expression time, DatePart part) throws SQLException {
        return scope.translation.spell(name, scope.translation.target.truncate(part), ValueType.TIME, time(time));
    }

    /** An operand as a number. Targets that infer a marker's type from its neighbours would round it. */
    Expression number(Expression operand) throws SQLException {
        return Nodes.bare(operand) instanceof JdbcParameter || typeOf(operand) == ValueType.TEXT
                ? spell(Operation.AS_NUMBER, ValueType.DECIMAL, operand)
                : operand;
    }

    /** An operand as text. Oracle prints a number with no zero that it can do without. */
    Expression text(Expression operand) throws SQLException {
        ValueType type = typeOf(operand);
        if (type == ValueType.TEXT) {
            return operand;
        }
        if (type == ValueType.TIME || type.isInterval()) {
            throw refusal("on a time, whose text depends on the session's format", "Format it with TO_CHAR and a mask");
        }
        if (!type.isNumber() || type == ValueType.INTEGER || scope.translation.source != Source.ORACLE) {
            return spell(Operation.AS_TEXT, ValueType.TEXT, operand);
        }
        Expression digits = Spelled.of(
                ValueType.TEXT, "REPLACE({0}, '-0.', '-.')", spell(Operation.AS_DECIMAL_TEXT, ValueType.TEXT, operand));
        Expression trimmed = spell(
                Operation.TRIM_END,
                ValueType.TEXT,
                Nodes.text("."),
                spell(Operation.TRIM_BOTH, ValueType.TEXT, Nodes.text("0"), digits));
        return Spelled.of(ValueType.TEXT, "CASE WHEN {0} = 0 THEN '0' ELSE {1} END", operand, trimmed);
    }

    /** Joins texts, and gives null if any is. */
    Expression concat(List<Expression> texts) {
        return texts.size() == 1
                ? texts.get(0)
                : new Spelled(ValueType.TEXT, scope.translation.target.concat(texts.size()), texts);
    }

    /** A text, or null if it is empty. NULLIF would not do: MySQL takes blanks for an empty text. */
    Expression nullIfEmpty(Expression text) throws SQLException {
        return Spelled.of(
                ValueType.TEXT,
                "CASE WHEN {0} > 0 THEN {1} END",
                spell(Operation.LENGTH, ValueType.INTEGER, text),
                text);
    }
}
