package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.OldOracleJoinBinaryExpression;
import net.sf.jsqlparser.expression.operators.relational.SupportsOldOracleJoinSyntax;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/** Oracle's {@code (+)}, as LEFT JOIN. */
final class OuterJoins {
    static final List<Rule> RULES = List.of(Rule.onSign(OuterJoins::shows, PlainSelect.class, OuterJoins::join));

    private OuterJoins() {}

    static boolean shows(Mentions statement) {
        return statement.tokens.has("(", "+", ")");
    }

    private static @Nullable Object join(PlainSelect select, Scope scope) throws SQLException {
        Map<Relation, List<Expression>> conditions = new HashMap<>();
        List<Expression> filter = new ArrayList<>();
        for (Expression condition : Nodes.conjuncts(select.getWhere())) {
            Relation optional = takeMarks(condition, scope);
            (optional == null ? filter : conditions.computeIfAbsent(optional, unused -> new ArrayList<>()))
                    .add(condition);
        }
        if (conditions.isEmpty()) {
            return null;
        }
        if (Nodes.orEmpty(select.getJoins()).stream().anyMatch(join -> !join.isSimple())) {
            throw refusal();
        }
        List<Relation> ordered = inJoinOrder(conditions, scope);
        if (!ordered.equals(scope.relations())) {
            select.setSelectItems(scope.expand(select.getSelectItems()));
        }
        List<Join> joins = new ArrayList<>();
        for (Relation relation : ordered.subList(1, ordered.size())) {
            Join join = new Join().setFromItem(relation.item);
            joins.add(
                    conditions.containsKey(relation)
                            ? join.withLeft(true).addOnExpression(Nodes.and(conditions.get(relation)))
                            : join.withCross(true));
        }
        select.withFromItem(ordered.get(0).item).withJoins(joins).setWhere(Nodes.and(filter));
        return null;
    }

    /** Removes a condition's marks, and returns the relation that they make optional. */
    private static @Nullable Relation takeMarks(Expression condition, Scope scope) throws SQLException {
        List<Column> marked = new ArrayList<>();
        for (Expression node : Trees.findOutsideSubqueries(condition, Expression.class)) {
            if (node instanceof Column && ((Column) node).getOldOracleJoinSyntax() != 0) {
                marked.add((Column) node);
                ((Column) node).setOldOracleJoinSyntax(0);
            } else if (node instanceof OldOracleJoinBinaryExpression
                    && ((OldOracleJoinBinaryExpression) node).getOldOracleJoinSyntax() != 0) {
                OldOracleJoinBinaryExpression comparison = (OldOracleJoinBinaryExpression) node;
                boolean left = comparison.getOldOracleJoinSyntax() == SupportsOldOracleJoinSyntax.ORACLE_JOIN_RIGHT;
                marked.addAll(Trees.find(
                        left ? comparison.getLeftExpression() : comparison.getRightExpression(), Column.class));
                comparison.setOldOracleJoinSyntax(0);
            }
        }
        Set<Relation> optional = new HashSet<>();
        for (Column column : marked) {
            optional.add(scope.owner(column));
        }
        if (optional.size() > 1 || !scope.relations().containsAll(optional)) {
            throw refusal();
        }
        return optional.stream().findFirst().orElse(null);
    }

    /** An optional relation comes after every other that its conditions mention. */
    private static List<Relation> inJoinOrder(Map<Relation, List<Expression>> conditions, Scope scope)
            throws SQLException {
        List<Relation> ordered = new ArrayList<>();
        List<Relation> left = new ArrayList<>(scope.relations());
        for (int i = 0; i < left.size(); i++) {
            Relation next = left.get(i);
            boolean ready = !ordered.isEmpty() || !conditions.containsKey(next);
            for (Column column : Trees.findOutsideSubqueries(conditions.get(next), Column.class)) {
                ready &= next.equals(scope.owner(column)) || !left.contains(scope.owner(column));
            }
            if (ready) {
                ordered.add(left.remove(i));
                i = -1;
            }
        }
        if (!left.isEmpty()) {
            throw refusal();
        }
        return ordered;
    }

    private static SQLException refusal() {
        return Refusal.untranslatable("this use of (+)", "Write it as LEFT JOIN");
    }
}
