package io.skiplocked.claim;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Session;
import io.skiplocked.lock.LeaseSetup;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Step;
import java.sql.SQLException;
import java.util.List;

/** Starts claims. */
public final class Claims {
    /** How many rows Oracle fetches, and so locks, at a time unless told otherwise. */
    public static final int DEFAULT_FETCH_SIZE = 10;

    private Claims() {}

    /** Makes sure that a plan's claims can lock their tables. Returns true if the plan must be made again. */
    public static boolean prepareTables(Session session, Plan plan) throws SQLException {
        boolean changed = false;
        for (Step step : plan.steps) {
            for (TableStatements table :
                    step instanceof ClaimStatements ? ((ClaimStatements) step).tables : List.<TableStatements>of()) {
                changed |= table.table.locked && new LeaseSetup(session).ensure(table.table.info);
            }
        }
        return changed;
    }

    /** Runs a claim up to its first fetch. The caller has the session to itself. */
    public static Cursor open(Execution execution, ClaimStatements claim, long maxRows, int fetchSize)
            throws SQLException {
        LockingCursor cursor = new LockingCursor(execution, claim, maxRows, fetchSize);
        cursor.open();
        return cursor;
    }
}
