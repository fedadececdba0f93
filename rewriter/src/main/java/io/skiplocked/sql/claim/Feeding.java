package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * A subquery or joined view that feeds a statement its rows, as in {@code DELETE FROM jobs WHERE id
 * IN (SELECT id FROM jobs LIMIT 5 FOR UPDATE SKIP LOCKED)}. Both mean the same rows, so they
 * become one block, and the subquery's limit counts the rows that the claim returns.
 */
final class Feeding {
    private Feeding() {}

    /** Merges into the block each such subquery that the test accepts. */
    static void merge(Block block, Predicate<Object> feeds) throws SQLException {
        for (Relation relation : block.scope().relations()) {
            if (relation.item instanceof Select && feeds.test(relation.item)) {
                mergeJoined(block, relation.item);
            }
        }
        for (Expression condition : List.copyOf(block.filter)) {
            Subselection subselection = feeds.test(condition) ? Subselection.of(condition, block.scope(), false) : null;
            if (subselection != null && subselection.comparesKeys()) {
                Subselection original = requireNonNull(Subselection.of(condition, block.scope(), true));
                block.filter.remove(condition);
                unite(block, original.claimedAlias(), original.inner, original.twinAlias(), null);
            }
        }
    }

    private static void mergeJoined(Block block, FromItem view) throws SQLException {
        Scope scope = block.scope();
        if (scope.relations().size() != 2
                || scope.relations().stream().anyMatch(Relation::isOptional)
                || Block.obstacle((Select) view) != null) {
            return;
        }
        Join join = block.select.getJoins().get(0);
        Relation joined = scope.relations().get(scope.relations().get(0).item.equals(view) ? 0 : 1);
        Relation table = scope.relations().get(scope.relations().get(0).item.equals(view) ? 1 : 0);
        Block inner = Block.of((Select) view, new Scope(scope.translation), true);
        join.getOnExpressions().forEach(on -> block.filter.addAll(Nodes.conjuncts(on)));
        join.getUsingColumns()
                .forEach(column -> block.filter.add(new EqualsTo(
                        table.reference(column.getColumnName()), joined.reference(column.getColumnName()))));
        join.getOnExpressions().clear();
        join.getUsingColumns().clear();
        List<Expression> own = new ArrayList<>();
        List<Expression> theirs = new ArrayList<>();
        for (Iterator<Expression> conditions = block.filter.iterator(); conditions.hasNext(); ) {
            Expression condition = conditions.next();
            List<Column> sides = condition instanceof EqualsTo ? columns((EqualsTo) condition) : List.of();
            for (int i = 0; i < sides.size(); i++) {
                Expression output = joined.output(sides.get(1 - i).getColumnName());
                if (table.equals(scope.owner(sides.get(i)))
                        && joined.equals(scope.owner(sides.get(1 - i)))
                        && output != null) {
                    own.add(sides.get(i));
                    theirs.add(output);
                    conditions.remove();
                }
            }
        }
        if (Subselection.sameRow(own, scope, theirs, inner.scope()) == null) {
            throw Refusal.inClaim(
                    "a limited or locking view that is not joined to its own table by the key",
                    "Join them on the table's whole key");
        }
        unite(
                block,
                table.alias(),
                inner,
                requireNonNull(inner.scope().owner((Column) Nodes.bare(theirs.get(0))))
                        .alias(),
                view);
    }

    private static List<Column> columns(EqualsTo equality) {
        Expression left = Nodes.bare(equality.getLeftExpression());
        Expression right = Nodes.bare(equality.getRightExpression());
        return left instanceof Column && right instanceof Column ? List.of((Column) left, (Column) right) : List.of();
    }

    /** Both relations get one new alias, which nothing in either block can capture. */
    private static void unite(Block block, String alias, Block inner, String twinAlias, @Nullable FromItem view)
            throws SQLException {
        boolean alone = view != null || block.scope().relations().size() == 1;
        if (!alone && inner.scope().relations().size() > 1) {
            throw Refusal.inClaim(
                    "joins both inside and outside the subquery that picks its rows", "Move them all inside");
        }
        String shared = block.scope().translation.newAlias();
        inner.rename(Map.of(twinAlias, shared));
        block.rename(Map.of(alias, shared));
        for (Relation relation : block.scope().relations()) {
            if (relation.item.equals(view)) {
                block.substitute(relation);
            }
        }
        if (alone) {
            block.select.setFromItem(inner.select.getFromItem());
            block.select.setJoins(inner.select.getJoins());
        }
        block.adopt(inner);
    }
}
