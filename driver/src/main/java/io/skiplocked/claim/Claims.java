package io.skiplocked.claim;

import io.skiplocked.connection.Execution;
import io.skiplocked.sql.claim.ClaimStatements;
import java.sql.SQLException;

/** Starts claims. */
public final class Claims {
    /** How many rows Oracle fetches, and so locks, at a time unless told otherwise. */
    public static final int DEFAULT_FETCH_SIZE = 10;

    private Claims() {}

    /** Runs a claim up to its first fetch. The caller has the session to itself. */
    public static Cursor open(Execution execution, ClaimStatements claim, long maxRows, int fetchSize)
            throws SQLException {
        LockingCursor cursor = new LockingCursor(execution, claim, maxRows, fetchSize);
        cursor.open();
        return cursor;
    }
}
