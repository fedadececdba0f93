package io.skiplocked.database;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.target.Target;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A database as one session sees it at one moment. This class serves any database through standard
 * JDBC, and a subclass says only how its own differs.
 */
public class Database {
    /** What a plain read sees at an isolation level. */
    public enum Sight {
        NEWEST,
        /** A snapshot, though a locking read sees past it. */
        STALE,
        SNAPSHOT
    }

    private static final Map<String, Failure> STATES = Map.of(
            "40001",
            Failure.DEADLOCK,
            "23505",
            Failure.DUPLICATE_KEY,
            "23502",
            Failure.NULL_VALUE,
            "23503",
            Failure.NO_PARENT,
            "23504",
            Failure.HAS_CHILDREN,
            "42S02",
            Failure.NO_TABLE);

    public final Target target;
    public final CatalogReader catalog;
    /** Sessions for which this is equal read the same text in the same way. */
    public final List<?> view;

    Database(Target target, CatalogReader catalog, @Nullable Object... view) {
        this.target = target;
        this.catalog = catalog;
        this.view = Arrays.asList(view);
    }

    public static Database of(Connection connection) throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();
        String product = metaData.getDatabaseProductName();
        switch (product) {
            case "MySQL":
            case "MariaDB":
                return MySql.read(connection);
            case "PostgreSQL":
                return Postgres.read(connection);
            case "H2":
                return new H2(connection);
            case "SQLite":
                return Sqlite.read(connection);
            default:
                Target target = Target.standard(product, !metaData.dataDefinitionCausesTransactionCommit());
                requireRowVersions(connection, product);
                return new Database(target, new CatalogReader(), connection.getSchema());
        }
    }

    /** In HSQLDB's default mode, a side connection would wait for ever for the application's own table lock. */
    private static void requireRowVersions(Connection connection, String product) throws SQLException {
        if (product.startsWith("HSQL") && !"MVCC".equals(Queries.text(connection, "VALUES TRANSACTION_CONTROL()"))) {
            throw Refusal.of(
                    "this HSQLDB locks whole tables",
                    "Add ;hsqldb.tx=mvcc to its URL, or run SET DATABASE TRANSACTION CONTROL MVCC");
        }
    }

    /** Makes a connection's DDL give up after waiting so long for its table, and returns false if it cannot. */
    public boolean boundTableWaits(Connection connection, int seconds) throws SQLException {
        return false;
    }

    /** Readies a new connection of the application. */
    public void start(Connection connection, boolean readCommitted) throws SQLException {
        if (readCommitted) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
    }

    /** Gives a side connection this view of the database. */
    public void imitate(Connection side) throws SQLException {
        if (view.get(0) != null) {
            side.setSchema((String) view.get(0));
        }
    }

    /** The settings that decide how claims behave here, for people to read. */
    public List<String> settings() {
        return List.of();
    }

    /** Why the server's own locks cannot keep a row to one worker, or null if they can. */
    public @Nullable String needsLease() {
        return target.name + " has no row locks or named locks that the driver knows";
    }

    public Sight sight(int isolation) {
        return isolation > Connection.TRANSACTION_READ_COMMITTED ? Sight.SNAPSHOT : Sight.NEWEST;
    }

    /**
     * Whether one lock guards all writes and none guards a row, as in SQLite. A side connection then
     * cannot write while the application does, and an open result set pins its snapshot.
     */
    public boolean hasOneWriter() {
        return false;
    }

    /** False if another connection would get another database. */
    public boolean hasSideConnections() {
        return true;
    }

    public boolean commitsOnIsolationChange() {
        return false;
    }

    public boolean savepointsFreeRows() {
        return false;
    }

    public Failure classify(SQLException error) {
        String state = Objects.toString(error.getSQLState(), "");
        return STATES.getOrDefault(state, state.startsWith("42") ? Failure.UNKNOWN_NAME : Failure.OTHER);
    }

    /** Recovers a side connection from losing a race for a row, which on a cluster any statement can. Other errors go on. */
    public final void rollBackConflict(Connection side, SQLException error) throws SQLException {
        if (!classify(error).endsTransaction()) {
            throw error;
        }
        rollBack(side);
    }

    public final void rollBack(Connection side) throws SQLException {
        endQuietly(side::rollback);
    }

    /** Galera reports an abort to whatever comes next, even a rollback. */
    public final void endQuietly(Task ending) throws SQLException {
        try {
            ending.run();
        } catch (SQLException e) {
            if (!classify(e).endsTransaction()) {
                throw e;
            }
        }
    }

    /** Whether any error spoils the whole transaction, so that its commit would quietly roll back. */
    public boolean abortsOnError() {
        return false;
    }
}
