package io.skiplocked.claim;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.lock.Attempt;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.Locking;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a claim that may not skip does at a held row: NOWAIT fails, and the others wait. */
final class Conflicts {
    private static final String RESOURCE_BUSY = "61000";
    private static final int NOWAIT_FAILED = 54;
    private static final int WAIT_EXPIRED = 30006;
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Execution execution;
    private final ClaimStatements claim;
    private final Taker taker;
    private final long start = System.nanoTime();

    Conflicts(Execution execution, ClaimStatements claim, Taker taker) {
        this.execution = execution;
        this.claim = claim;
        this.taker = taker;
    }

    /** Takes every candidate that is still eligible once it is free. */
    List<Row> takeEvery(List<Key> keys) throws SQLException {
        List<Row> rows = new ArrayList<>();
        try {
            List<Key> left = keys;
            for (long pause = 0; ; pause = Math.min(pause * 2 + FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS)) {
                Attempt attempt = taker.take(left, Integer.MAX_VALUE);
                rows.addAll(attempt.rows);
                left = taker.eligible(attempt.missed);
                if (left.isEmpty()) {
                    return Attempt.inOrder(rows, keys);
                }
                waitFor(left.get(0), pause);
            }
        } catch (SQLException e) {
            Row.closeAll(rows);
            throw e;
        }
    }

    private void waitFor(Key held, long pause) throws SQLException {
        Locking locking = claim.claim.locking;
        String row = "skiplocked: another transaction holds a row of " + taker.first().table.table.info.name;
        if (locking.onConflict == Locking.OnConflict.FAIL) {
            throw new SQLException(row + ", and NOWAIT was given (ORA-00054).", RESOURCE_BUSY, NOWAIT_FAILED);
        }
        if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) >= locking.waitSeconds) {
            throw new SQLException(row + ", and the WAIT has run out (ORA-30006).", RESOURCE_BUSY, WAIT_EXPIRED);
        }
        // The server's own timeouts can cost the transaction, so a bounded wait only polls.
        if (locking.waitSeconds == Locking.FOREVER) {
            taker.await(held);
        }
        execution.pause(pause, () -> false);
    }
}
