package io.skiplocked.sql.claim;

import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.source.LockRequest;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/**
 * A query that keeps no locks but skips held rows, and whose rows are not simply those of a table:
 * a count, say. The claim finds out which rows are held, and the query runs without them.
 */
final class Summaries {
    private Summaries() {}

    static boolean isNeeded(Select query, LockRequest request, boolean onlyOutermost) {
        return request.locking.strength == Locking.Strength.NONE
                && !request.traits.contains(Claim.Trait.STREAM)
                && (!onlyOutermost || Block.obstacle(query) != null);
    }

    /** Adds the placeholder for the held rows to the query, and returns the query for the rows to look at. */
    static Select leaveOutHeld(Select query, Map<Object, LockRequest> locks, Scope root) throws SQLException {
        List<String> rows = new ArrayList<>();
        Trees.rewrite(query, root, (node, scope) -> {
            LockRequest request = node instanceof PlainSelect ? locks.get(node) : null;
            if (request != null) {
                rows.add(leaveOutHeld((PlainSelect) node, request, scope));
            }
            return null;
        });
        if (rows.size() != 1) {
            throw refusal();
        }
        return Parser.select(rows.get(0));
    }

    private static String leaveOutHeld(PlainSelect block, LockRequest request, Scope scope) throws SQLException {
        Relation table = request.of.size() == 1 ? scope.named(request.of.get(0).get(0)) : null;
        if (table == null && scope.relations().size() == 1) {
            table = scope.relations().get(0);
        }
        if (table == null || table.isOptional()) {
            throw refusal();
        }
        List<Expression> filter = Nodes.conjuncts(block.getWhere());
        List<Expression> own = scope.ownConditions(block.getWhere(), table.item);
        filter.add(new Column(Action.NOT_HELD));
        block.setWhere(Nodes.and(filter));
        return "SELECT 1 FROM " + table.item + Nodes.clause("WHERE", Nodes.and(own));
    }

    private static SQLException refusal() {
        return Refusal.untranslatable(
                "skipping the held rows of several tables in a grouped or nested query",
                "Skip those of one table only");
    }
}
