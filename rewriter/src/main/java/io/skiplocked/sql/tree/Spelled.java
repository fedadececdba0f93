package io.skiplocked.sql.tree;

import io.skiplocked.sql.model.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitor;
import net.sf.jsqlparser.parser.ASTNodeAccessImpl;
import org.jspecify.annotations.Nullable;

/** An expression in the target's own words: a template, and the operands that fill it. */
public final class Spelled extends ASTNodeAccessImpl implements Expression {
    private static final Pattern OPERAND = Pattern.compile("\\{(\\d+)}");
    /** Templates that repeat an operand double the text at each level of nesting. */
    private static final int MAX_REPEATED_LENGTH = 1 << 16;

    public final ValueType type;
    private final String template;
    private final List<Expression> operands;
    private transient @Nullable Object origin;

    public Spelled(ValueType type, String template, List<? extends Expression> operands) {
        this.type = type;
        this.template = template;
        this.operands = new ArrayList<>(operands);
    }

    public static Spelled of(ValueType type, String template, Expression... operands) {
        return new Spelled(type, template, List.of(operands));
    }

    /** Neutral SQL that no rule will look into. */
    public static Expression verbatim(String neutralSql) {
        return new Spelled(ValueType.UNKNOWN, neutralSql, List.of());
    }

    /** Notes what a rule made this from, for its own later use. */
    public Spelled from(Object parts) {
        origin = parts;
        return this;
    }

    public @Nullable Object origin() {
        return origin;
    }

    /** Whether it is a time that a target's template made, and not one that merely passes a value on. */
    public boolean isCanonicalTime() {
        return type == ValueType.TIME && (template.startsWith("strftime") || template.startsWith("CASE typeof"));
    }

    /** Whether this is what a template without operands gives. */
    public boolean is(@Nullable String other) {
        return template.equals(other);
    }

    @Override
    public <T, S> T accept(ExpressionVisitor<T> visitor, S context) {
        throw new UnsupportedOperationException("Walk the tree with Trees");
    }

    @Override
    public String toString() {
        if (operands.isEmpty()) {
            return template;
        }
        Map<Integer, String> printed = new HashMap<>();
        return OPERAND.matcher(template).replaceAll(match -> {
            int index = Integer.parseInt(match.group(1));
            if (printed.getOrDefault(index, "").length() > MAX_REPEATED_LENGTH) {
                throw new TooDeepException();
            }
            return Matcher.quoteReplacement(printed.computeIfAbsent(
                    index, i -> Nodes.operand(operands.get(i)).toString()));
        });
    }

    /** The translation would be too long to send. */
    public static final class TooDeepException extends RuntimeException {}
}
