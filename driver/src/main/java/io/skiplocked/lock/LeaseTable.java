package io.skiplocked.lock;

import static java.util.Objects.requireNonNull;

import io.skiplocked.connection.Binds;
import io.skiplocked.connection.Peers;
import io.skiplocked.connection.SlotBinder;
import io.skiplocked.database.Failure;
import io.skiplocked.sql.claim.LeaseEntries;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.target.Target;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Changes one schema's lease entries on side connections, never waiting for one that a fence has locked. */
final class LeaseTable {
    /** Long enough that a busy server seldom looks like a fence. */
    private static final int TRY_MILLIS = 20;

    private static final class BySchema {
        final Map<String, LeaseTable> schemas = new ConcurrentHashMap<>();
    }

    final LeaseEntries sql;

    private final Peers peers;

    private LeaseTable(Peers peers, String schema) {
        this.peers = peers;
        this.sql = new LeaseEntries(peers.database.target, schema);
    }

    static LeaseTable of(Peers peers, String schema) {
        return peers.shared(BySchema.class, unused -> new BySchema())
                .schemas
                .computeIfAbsent(schema, unused -> new LeaseTable(peers, schema));
    }

    /** Runs one change of an entry as a transaction. Returns false if the entry is gone or in use. */
    boolean change(Connection side, Sql change, Object... arguments) throws SQLException {
        try {
            boolean changed = (sql.lock == null || tryLock(side, sql.lock, List.of(arguments)))
                    && run(side, change, arguments) > 0;
            side.commit();
            return changed;
        } catch (SQLException e) {
            peers.database.rollBackConflict(side, e);
            return false;
        }
    }

    /** Deletes an entry of this process. Only its heartbeat or a reaper can be in the way, and not for long. */
    void delete(long token) throws SQLException {
        peers.writers.use(side -> {
            while (true) {
                try {
                    run(side, sql.delete, token);
                    side.commit();
                    return true;
                } catch (SQLException e) {
                    peers.database.rollBackConflict(side, e);
                }
            }
        });
    }

    /** Whether a query that tries a lock got a row. */
    boolean tryLock(Connection side, Sql query, List<?> arguments) throws SQLException {
        Target target = peers.database.target;
        Sql bounded =
                target.rowLocks == Target.RowLocks.TIMED ? requireNonNull(target.timed(query, TRY_MILLIS)) : query;
        try (PreparedStatement statement = side.prepareStatement(bounded.text)) {
            new SlotBinder(statement, Binds.NONE, arguments, null).bind(bounded, 0);
            statement.execute();
            return statement.getResultSet().next();
        } catch (SQLException e) {
            if (peers.database.classify(e) == Failure.TIMER) {
                return false;
            }
            throw e;
        }
    }

    static int run(Connection on, Sql change, Object... arguments) throws SQLException {
        try (PreparedStatement statement = on.prepareStatement(change.text)) {
            new SlotBinder(statement, Binds.NONE, List.of(arguments), null).bind(change, 0);
            return statement.executeUpdate();
        }
    }
}
