package io.skiplocked.claim;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Session;
import io.skiplocked.connection.Transaction;
import io.skiplocked.lock.LeaseSetup;
import io.skiplocked.lock.Lockers;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Starts claims. */
public final class Claims {
    /** How many rows Oracle fetches, and so locks, at a time unless told otherwise. */
    public static final int DEFAULT_FETCH_SIZE = 10;

    private Claims() {}

    /** Makes sure that a plan's claims can lock their tables. Returns true if the plan must be made again. */
    public static boolean prepareTables(Session session, Plan plan) throws SQLException {
        boolean changed = false;
        for (Step step : plan.steps) {
            boolean gated =
                    step instanceof ClaimStatements && !Lockers.needsNoGate((ClaimStatements) step, session.database());
            for (TableStatements table : gated ? ((ClaimStatements) step).tables : List.<TableStatements>of()) {
                changed |= table.table.locked && new LeaseSetup(session).ensure(table.table.info);
            }
        }
        return changed;
    }

    /** Runs a claim that returns rows, up to its first fetch. The caller has the session to itself. */
    public static Cursor open(Execution execution, ClaimStatements claim, long maxRows, int fetchSize)
            throws SQLException {
        if (claim.claim.is(Claim.Trait.STREAM) || claim.claim.is(Claim.Trait.ROW_BY_ROW)) {
            return new RowByRowCursor(execution, claim, maxRows);
        }
        if (claim.action != null) {
            List<Row> rows = new ArrayList<>();
            change(execution, claim, maxRows, rows);
            return new ListCursor(rows);
        }
        if (claim.claim.action.kind == Action.Kind.SUMMARIZE) {
            List<Row> rows =
                    execution.session.transaction.within(new ClaimLoop(execution, claim, true, Set.of())::summarize);
            List<Row> surplus = rows.subList((int) Math.min(maxRows, rows.size()), rows.size());
            Row.closeAll(surplus);
            surplus.clear();
            return new ListCursor(rows);
        }
        LockingCursor cursor = new LockingCursor(execution, claim, maxRows, fetchSize);
        cursor.open();
        return cursor;
    }

    /** Runs a claim that changes rows, all or nothing, and returns their number. Its outputs go to the list. */
    public static long change(Execution execution, ClaimStatements claim, long maxRows, List<Row> outputs)
            throws SQLException {
        Range range = claim.claim.selection.range;
        if (range.offset.rows(execution.binds) > 0) {
            throw Refusal.inClaim("an offset on the rows that it changes", "Leave the offset out");
        }
        long limit = Math.min(maxRows, range.count.rows(execution.binds));
        ClaimLoop loop = new ClaimLoop(execution, claim, true, Set.of());
        Changer changer = new Changer(execution, claim);
        Transaction transaction = execution.session.transaction;
        try {
            return transaction.within(() -> transaction.savepoints().allOrNothing(true, () -> {
                // Every row is locked before the first is changed, so that the filter sees the table as it was.
                List<Row> locked = new ArrayList<>();
                loop.fetch((int) Math.min(limit, Amount.UNLIMITED - ClaimStatements.MAX_KEYS), locked);
                Row.closeAll(locked.subList((int) Math.min(limit, locked.size()), locked.size()));
                outputs.addAll(changer.change(locked.subList(0, (int) Math.min(limit, locked.size()))));
                return changer.count();
            }));
        } catch (SQLException e) {
            Row.closeAll(outputs);
            throw e;
        }
    }
}
