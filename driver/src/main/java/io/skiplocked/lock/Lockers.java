package io.skiplocked.lock;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Session;
import io.skiplocked.database.Database;
import io.skiplocked.database.MySql;
import io.skiplocked.option.Strategy;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Chooses how a table's rows are locked. The table and the server decide, so every process picks alike. */
public final class Lockers {
    private Lockers() {}

    public static Locker of(Execution execution, ClaimStatements claim, TableStatements table) throws SQLException {
        Session session = execution.session;
        TableInfo info = table.table.info;
        Strategy strategy = needsNoGate(claim, session.database())
                ? Strategy.NATIVE
                : strategy(session.database(), info, session.options.strategy);
        Holdings holdings = Holdings.of(session.peers(), info);
        RowLock rowLock = rowLock(execution, claim, table, holdings);
        Gate gate = null;
        if (strategy == Strategy.LEASE) {
            if (session.sight() == Database.Sight.SNAPSHOT) {
                throw Refusal.of(
                        "rows of " + info.name + " cannot be leased above READ COMMITTED on "
                                + session.database().target.name + ", whose snapshot would not show the lease",
                        "Use READ COMMITTED");
            }
            gate = new LeaseGate(execution, table, rowLock);
        } else if (strategy == Strategy.ADVISORY && !isShared(claim, session.database().target)) {
            gate = session.database().hasOneWriter()
                    ? new SqliteGate(execution, table)
                    : new MySqlGate(execution, table);
        }
        return new Locker(execution, claim, table, holdings, gate, rowLock);
    }

    private static @Nullable RowLock rowLock(
            Execution execution, ClaimStatements claim, TableStatements table, Holdings holdings) throws SQLException {
        Target target = execution.session.database().target;
        boolean byValues = table.table.info.key() == null && target.has(Target.Feature.INNODB);
        if (byValues && execution.session.sight() != Database.Sight.NEWEST) {
            throw Refusal.of(
                    "table " + table.table.info.name
                            + " has no key, so above READ COMMITTED a claim would lock all of it",
                    "Add a primary key, or use READ COMMITTED");
        }
        switch (target.rowLocks) {
            case SKIP_LOCKED:
                return new SkippingRowLock(execution, table);
            case TIMED:
                return byValues
                        ? new TouchingRowLock(execution, claim, table, holdings)
                        : new TimedRowLock(execution, table, holdings);
            default:
                return null;
        }
    }

    /** A change that hands nothing over and waits for its rows is an ordinary one, and the target's locks do for it. */
    public static boolean needsNoGate(ClaimStatements claim, Database database) {
        return !claim.claim.action.returnsRows()
                && claim.claim.locking.onConflict == Locking.OnConflict.WAIT
                && (database.target.rowLocks != Target.RowLocks.NONE || database.hasOneWriter());
    }

    /** Whether other claims may hold the same rows. Without share locks, and under a lease, rows are held exclusively. */
    public static boolean isShared(ClaimStatements claim, Target target) {
        return claim.claim.locking.strength == Locking.Strength.SHARE
                && target.has(Target.Feature.SHARE_LOCKS)
                && claim.tables.stream().noneMatch(table -> table.table.info.isLeased());
    }

    /** The strategy for a table, or a refusal if the one asked for would be unsafe on it. */
    public static Strategy strategy(Database database, TableInfo table, Strategy asked) throws SQLException {
        String needsLease =
                table.isLeased() && !database.hasOneWriter() ? "it has the lease column" : database.needsLease();
        if (asked == Strategy.LEASE || (asked == Strategy.AUTO && needsLease != null)) {
            requireLeasable(database, table);
            return Strategy.LEASE;
        }
        Strategy own = database.target.rowLocks == Target.RowLocks.SKIP_LOCKED ? Strategy.NATIVE : Strategy.ADVISORY;
        // Row locks stand behind named locks, so on InnoDB the two strategies can be mixed.
        boolean possible =
                asked == Strategy.AUTO || asked == own || (asked == Strategy.ADVISORY && database instanceof MySql);
        if (needsLease == null && possible) {
            return asked == Strategy.AUTO ? own : asked;
        }
        throw Refusal.of(
                "skiplocked.strategy=" + asked + " cannot lock rows of " + table.name + ": "
                        + (needsLease == null ? "this " + database.target.name + " has no such locks" : needsLease),
                "Use " + (needsLease == null ? own : Strategy.LEASE) + ", or leave the option out");
    }

    static void requireLeasable(Database database, TableInfo table) throws SQLException {
        if (database.hasOneWriter()) {
            throw Refusal.of(
                    "SQLite cannot lease rows, because each claim would wait for its one write lock",
                    "Leave skiplocked.strategy out: file locks hold across processes and need no column");
        }
        if (table.key() == null || table.is(TableInfo.Trait.VIEW) || table.is(TableInfo.Trait.NO_TRANSACTIONS)) {
            throw Refusal.of(
                    "rows of " + table.name + " cannot be leased, because it is not a transactional table with a key",
                    "Add a primary key, or a unique index on NOT NULL columns");
        }
    }
}
