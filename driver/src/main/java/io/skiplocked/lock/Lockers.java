package io.skiplocked.lock;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Session;
import io.skiplocked.database.Database;
import io.skiplocked.database.MySql;
import io.skiplocked.database.Sqlite;
import io.skiplocked.option.Strategy;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import java.sql.SQLException;

/** Chooses how a table's rows are locked. The table and the server decide, so every process picks alike. */
public final class Lockers {
    private Lockers() {}

    public static Locker of(Execution execution, ClaimStatements claim, TableStatements table) throws SQLException {
        Session session = execution.session;
        Target target = session.database().target;
        TableInfo info = table.table.info;
        Strategy strategy = strategy(session.database(), info, session.options.strategy);
        Holdings holdings = Holdings.of(session.peers(), info);
        boolean byValues = info.key() == null && target.has(Target.Feature.INNODB);
        if (byValues && session.sight() != Database.Sight.NEWEST) {
            throw Refusal.of(
                    "table " + info.name + " has no key, so above READ COMMITTED a claim would lock all of it",
                    "Add a primary key, or use READ COMMITTED");
        }
        RowLock rowLock = null;
        if (target.rowLocks == Target.RowLocks.SKIP_LOCKED) {
            rowLock = new SkippingRowLock(execution, table);
        } else if (target.rowLocks == Target.RowLocks.TIMED) {
            rowLock = byValues
                    ? new TouchingRowLock(execution, claim, table, holdings)
                    : new TimedRowLock(execution, table, holdings);
        }
        Gate gate = null;
        if (strategy == Strategy.ADVISORY && !isShared(claim, target)) {
            gate = session.database() instanceof Sqlite
                    ? new SqliteGate(execution, info)
                    : new MySqlGate(execution, info);
        }
        return new Locker(execution, claim, table, holdings, gate, rowLock);
    }

    /** Whether other claims may hold the same rows. Without share locks, a target holds them exclusively. */
    public static boolean isShared(ClaimStatements claim, Target target) {
        return claim.claim.locking.strength == Locking.Strength.SHARE && target.has(Target.Feature.SHARE_LOCKS);
    }

    /** The strategy for a table, or a refusal if the one asked for would be unsafe on it. */
    public static Strategy strategy(Database database, TableInfo table, Strategy asked) throws SQLException {
        String needsLease = database.needsLease();
        if (needsLease != null || asked == Strategy.LEASE) {
            throw Refusal.of(
                    "rows of " + table.name + " cannot be claimed safely: "
                            + (needsLease == null ? "the lease strategy is not available" : needsLease),
                    "Use a single server of a supported kind");
        }
        Strategy chosen = database.target.rowLocks == Target.RowLocks.SKIP_LOCKED ? Strategy.NATIVE : Strategy.ADVISORY;
        // Row locks stand behind named locks, so on InnoDB the two strategies can be mixed.
        if (asked == Strategy.AUTO || asked == chosen || (asked == Strategy.ADVISORY && database instanceof MySql)) {
            return asked == Strategy.AUTO ? chosen : asked;
        }
        throw Refusal.of(
                "skiplocked.strategy=" + asked + " cannot lock rows of " + table.name + " on this "
                        + database.target.name,
                "Use " + chosen + ", or leave the option out");
    }
}
