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

/** An expression in the target's own words: a template, and the operands that fill it. */
public final class Spelled extends ASTNodeAccessImpl implements Expression {
    private static final Pattern OPERAND = Pattern.compile("\\{(\\d+)}");
    /** Templates that repeat an operand double the text at each level of nesting. */
    private static final int MAX_REPEATED_LENGTH = 1 << 20;

    public final ValueType type;
    private final String template;
    private final List<Expression> operands;

    public Spelled(ValueType type, String template, List<? extends Expression> operands) {
        this.type = type;
        this.template = template;
        this.operands = new ArrayList<>(operands);
    }

    public static Spelled of(ValueType type, String template, Expression... operands) {
        return new Spelled(type, template, List.of(operands));
    }

    @Override
    public <T, S> T accept(ExpressionVisitor<T> visitor, S context) {
        throw new UnsupportedOperationException("Walk the tree with Trees");
    }

    @Override
    public String toString() {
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
