package io.skiplocked.lock;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.database.Failure;
import io.skiplocked.database.Queries;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * How the same servers try a row of a table without a key: they update it to itself, and roll back
 * to a savepoint, which undoes what triggers did but keeps the lock.
 */
final class TouchingRowLock extends TimedRowLock {
    /** The update reads the whole table, so it needs longer than a lock by key. */
    private static final int SLOWER = 5;

    private final ClaimStatements claim;

    TouchingRowLock(Execution execution, ClaimStatements claim, TableStatements table, Holdings holdings) {
        super(execution, table, holdings);
        this.claim = claim;
    }

    @Override
    boolean locksMany() {
        return false;
    }

    @Override
    @Nullable
    List<Row> attempt(Connection on, List<Key> keys, boolean withColumns, int millis) throws SQLException {
        // Before InnoDB has joined the transaction, a rollback to a savepoint would free the row.
        execution.list(on, table.enlist(), List.of(), row -> 1);
        Queries.run(on, SAVEPOINT);
        long stamp = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        boolean finished = touch(on, Key.arguments(0, keys, stamp), millis * SLOWER);
        useSavepoint(on, "ROLLBACK TO " + SAVEPOINT);
        if (!finished) {
            return null;
        }
        // An update count would not do: with useAffectedRows it is 0 for a row that did not change.
        if (!Long.toString(stamp).equals(Queries.text(on, "SELECT " + TableStatements.TOUCHED))) {
            return List.of();
        }
        return noted(
                on,
                execution.rows(
                        on, withColumns ? claim.read(1) : table.check(1), Key.arguments(0, keys), table.keyWidth()));
    }

    /** MySQL's own timer is for queries only, so there the update is cancelled from another thread. */
    private boolean touch(Connection on, List<?> arguments, int millis) throws SQLException {
        Sql timed = execution.session.database().target.timed(table.touch(), millis);
        Watchdog watchdog = timed == null ? new Watchdog(execution, millis) : null;
        try {
            execution.update(on, timed == null ? table.touch() : timed, arguments);
            return true;
        } catch (SQLException e) {
            Failure failure = execution.session.database().classify(e);
            if (failure != Failure.TIMER && (watchdog == null || !watchdog.barked || failure != Failure.OTHER)) {
                throw e;
            }
            return false;
        } finally {
            if (watchdog != null) {
                watchdog.stop();
            }
        }
    }

    private static final class Watchdog {
        private final ReentrantLock cancelling = new ReentrantLock();
        private final Future<?> task;
        private boolean stopped;
        volatile boolean barked;

        Watchdog(Execution execution, int millis) {
            task = execution
                    .session
                    .peers()
                    .endpoint
                    .timers()
                    .scheduleWithFixedDelay(() -> bark(execution), millis, millis, TimeUnit.MILLISECONDS);
        }

        private void bark(Execution execution) {
            cancelling.lock();
            try {
                if (!stopped) {
                    barked = true;
                    execution.cancelRunning();
                }
            } catch (SQLException e) {
                // The next bark tries again, and the server's own lock timeout stands behind it.
                barked = false;
            } finally {
                cancelling.unlock();
            }
        }

        /** Returns only when no cancellation can reach a later statement. */
        void stop() {
            task.cancel(false);
            cancelling.lock();
            try {
                stopped = true;
            } finally {
                cancelling.unlock();
            }
        }
    }
}
