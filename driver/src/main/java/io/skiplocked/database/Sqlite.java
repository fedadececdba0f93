package io.skiplocked.database;

import io.skiplocked.sql.target.SqliteTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** SQLite, which has one writer at a time and no row locks. */
public final class Sqlite extends Database {
    private static final String DRIVER_BUSY_TIMEOUT = "3000";
    private static final int BUSY_MILLIS = 60_000;

    /** Its driver gives no SQLState. */
    private static final Map<String, Failure> MESSAGES = Map.of(
            "(no such table",
            Failure.NO_TABLE,
            "(no such column",
            Failure.UNKNOWN_NAME,
            "(UNIQUE constraint failed",
            Failure.DUPLICATE_KEY,
            "(NOT NULL constraint failed",
            Failure.NULL_VALUE,
            "(FOREIGN KEY constraint failed",
            Failure.NO_PARENT,
            "[SQLITE_BUSY]",
            Failure.LOCK_TIMEOUT);

    /** Null for a database in memory. */
    public final @Nullable Path file;
    /** Tells this database from every other in the JVM. */
    public final Object identity;

    private Sqlite(Connection connection, @Nullable Path file, Object identity) throws SQLException {
        super(new SqliteTarget(connection.getMetaData().getDatabaseMinorVersion()), new SqliteCatalog(), identity);
        this.file = file;
        this.identity = identity;
    }

    static Sqlite read(Connection connection) throws SQLException {
        String name = Queries.list(connection, "PRAGMA database_list", row -> row.getString("file"))
                .get(0);
        if (name == null || name.isEmpty()) {
            String url = connection.getMetaData().getURL();
            return new Sqlite(
                    connection, null, url.contains("cache=shared") ? url : System.identityHashCode(connection));
        }
        try {
            Path file = Path.of(name);
            // The memdb file system names a file that does not exist.
            return Files.exists(file)
                    ? new Sqlite(connection, file.toRealPath(), file.toRealPath())
                    : new Sqlite(connection, null, name);
        } catch (IOException e) {
            throw new SQLException("skiplocked: cannot resolve the path of the database file.", "HY000", e);
        }
    }

    /** Workers queue for the one write lock, for which the real driver's three seconds are too few. */
    @Override
    public void start(Connection connection, boolean readCommitted) throws SQLException {
        boolean chosen = connection.getMetaData().getURL().contains("busy_timeout");
        if (!chosen && DRIVER_BUSY_TIMEOUT.equals(Queries.text(connection, "PRAGMA busy_timeout"))) {
            setBusyTimeout(connection.unwrap(Connection.class));
        }
    }

    /** After each query timeout the real driver restores the value that it knows of, so it must be told. */
    private static void setBusyTimeout(Connection real) throws SQLException {
        try {
            real.getClass().getMethod("setBusyTimeout", int.class).invoke(real, BUSY_MILLIS);
        } catch (ReflectiveOperationException hiddenByAPool) {
            Queries.run(real, "PRAGMA busy_timeout = " + BUSY_MILLIS);
        }
    }

    @Override
    public void imitate(Connection side) throws SQLException {
        start(side, false);
    }

    @Override
    public @Nullable String needsLease() {
        return null;
    }

    @Override
    public boolean hasOneWriter() {
        return true;
    }

    @Override
    public boolean hasSideConnections() {
        return file != null;
    }

    /** Any result set that the application leaves open pins a snapshot. */
    @Override
    public Sight sight(int isolation) {
        return file == null ? Sight.NEWEST : Sight.STALE;
    }

    @Override
    public Failure classify(SQLException error) {
        String message = Objects.toString(error.getMessage(), "");
        return MESSAGES.keySet().stream()
                .filter(message::contains)
                .map(MESSAGES::get)
                .findFirst()
                .orElse(Failure.OTHER);
    }
}
