package io.skiplocked.lock;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.database.Failure;
import io.skiplocked.database.MySql;
import io.skiplocked.database.Queries;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How MySQL 5.7 and MariaDB before 10.6 try a row: they wait for it under a timer. The gate keeps
 * claimers apart, so only a row that is locked in some other way makes the timer fire.
 */
class TimedRowLock implements RowLock {
    static final String SAVEPOINT = "SAVEPOINT skiplocked_try";

    private static final int FIRST_MILLIS = TableStatements.FIRST_TRY_MILLIS;
    private static final int GROWTH = 4;
    private static final int LONGEST_MILLIS = 1000;
    private static final int KEYS_PER_MILLI = 16;

    final Execution execution;
    final TableStatements table;

    private final Holdings holdings;

    TimedRowLock(Execution execution, TableStatements table, Holdings holdings) {
        this.execution = execution;
        this.table = table;
        this.holdings = holdings;
    }

    @Override
    public List<Row> lock(Connection on, List<Key> keys, boolean withColumns) throws SQLException {
        boolean together = keys.size() > 1 && locksMany() && keys.stream().noneMatch(holdings::wasHeldOutside);
        // A second try costs less than going row by row after a timer that only load set off.
        for (int millis = FIRST_MILLIS; together && millis <= FIRST_MILLIS * GROWTH; millis *= GROWTH) {
            List<Row> all = attempt(on, keys, withColumns, millis + keys.size() / KEYS_PER_MILLI);
            if (all != null) {
                return all;
            }
        }
        List<Row> rows = new ArrayList<>();
        for (Key key : keys) {
            rows.addAll(lockOne(on, key, withColumns));
        }
        return rows;
    }

    /**
     * On a busy server the timer also fires on free rows. A row counts as held only if it fired
     * three times, or the row was held just before, and the server counted a lock wait in the last try.
     */
    private List<Row> lockOne(Connection on, Key key, boolean withColumns) throws SQLException {
        boolean suspect = holdings.wasHeldOutside(key);
        // Reading the counter costs a busy server far more than another try.
        List<Row> atOnce = suspect ? null : attempt(on, List.of(key), withColumns, FIRST_MILLIS);
        if (atOnce != null) {
            return atOnce;
        }
        long waits = suspect ? MySql.rowLockWaits(on) : -1;
        for (int millis = FIRST_MILLIS; ; millis = Math.min(millis * GROWTH, LONGEST_MILLIS)) {
            List<Row> rows = attempt(on, List.of(key), withColumns, millis);
            if (rows != null) {
                holdings.heldOutside(key, false);
                return rows;
            }
            long before = waits;
            waits = MySql.rowLockWaits(on);
            if (before >= 0 && waits != before) {
                holdings.heldOutside(key, true);
                return List.of();
            }
        }
    }

    boolean locksMany() {
        return !table.takesOneKey;
    }

    /** One try, which gives null if the timer fired. */
    @Nullable
    List<Row> attempt(Connection on, List<Key> keys, boolean withColumns, int millis) throws SQLException {
        boolean guarded = isOwn(on) && execution.session.transaction.hasSomethingToLose();
        if (guarded) {
            Queries.run(on, SAVEPOINT);
        }
        Sql sql = table.lockTimed(ClaimStatements.padded(keys.size()), withColumns, millis);
        try {
            return noted(on, execution.rows(on, sql, Key.arguments(0, keys), table.keyWidth()));
        } catch (SQLException e) {
            if (!execution.session.database().classify(e).isFailedTry(guarded)) {
                throw e;
            }
            if (guarded) {
                useSavepoint(on, "RELEASE " + SAVEPOINT);
            }
            return null;
        }
    }

    final List<Row> noted(Connection on, List<Row> rows) {
        if (isOwn(on) && !rows.isEmpty()) {
            execution.session.transaction.locked(table.table.info);
        }
        return rows;
    }

    /** The timer's error can hide a deadlock. If the savepoint is gone, so is the transaction. */
    final void useSavepoint(Connection on, String sql) throws SQLException {
        try {
            Queries.run(on, sql);
        } catch (SQLException e) {
            if (isOwn(on) && execution.session.database().classify(e) == Failure.NO_SAVEPOINT) {
                throw MySql.hiddenDeadlock(e);
            }
            throw e;
        }
    }

    private boolean isOwn(Connection on) {
        return on == execution.session.connection;
    }
}
