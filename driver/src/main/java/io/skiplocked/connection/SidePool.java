package io.skiplocked.connection;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.skiplocked.database.Database;
import io.skiplocked.sql.target.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A few connections of the driver's own. The application's pool may be full, so none come from it. */
public final class SidePool {
    private static final int SIZE = 8;
    private static final long WAIT_MILLIS = 10_000;
    private static final long IDLE_MILLIS = 60_000;

    private final Endpoint endpoint;
    private final Database database;
    private final boolean autoCommit;
    /** By real connection. Only a pool in auto-commit has any, since HikariCP must see a write to roll it back. */
    private final Map<Connection, OwnStatements> statements = new ConcurrentHashMap<>();

    private final ReentrantLock opening = new ReentrantLock();
    private volatile @Nullable HikariDataSource pool;
    private boolean closed;

    SidePool(Endpoint endpoint, Database database, boolean autoCommit) {
        this.endpoint = endpoint;
        this.database = database;
        this.autoCommit = autoCommit;
    }

    /** Lends a connection. Whatever the work leaves uncommitted is rolled back. */
    public <T> T use(Work.On<T> work) throws SQLException {
        try {
            HikariDataSource lender = pool();
            Connection connection = lender.getConnection();
            try (Loan loan = () -> database.endQuietly(connection::close)) {
                try {
                    return work.run(connection);
                } catch (SQLException e) {
                    if (autoCommit && connection.unwrap(Connection.class).isClosed()) {
                        // The pool does not hear of the errors of kept statements.
                        lender.evictConnection(connection);
                    }
                    throw e;
                }
            }
        } catch (SQLException e) {
            throw SideFailure.of(e);
        }
    }

    /** The statements that are kept for a connection, if it is on loan from this pool. */
    @Nullable
    OwnStatements statementsOf(Connection lent) throws SQLException {
        return statements.isEmpty() ? null : statements.get(lent.unwrap(Connection.class));
    }

    private Connection connectForPool() throws SQLException {
        Connection connection = connect();
        if (autoCommit) {
            for (Connection earlier : List.copyOf(statements.keySet())) {
                if (earlier.isClosed()) {
                    statements.remove(earlier);
                }
            }
            statements.put(connection, new OwnStatements(connection));
        }
        return connection;
    }

    private interface Loan extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private HikariDataSource pool() throws SQLException {
        HikariDataSource open = pool;
        if (open != null) {
            return open;
        }
        opening.lock();
        try {
            if (closed) {
                throw new SQLException("the last connection of this URL has closed");
            }
            open = pool;
            if (open == null) {
                open = new HikariDataSource(configuration());
                pool = open;
            }
            return open;
        } catch (HikariPool.PoolInitializationException e) {
            throw e.getCause() instanceof SQLException ? (SQLException) e.getCause() : new SQLException(e);
        } finally {
            opening.unlock();
        }
    }

    private HikariConfig configuration() {
        HikariConfig config = new HikariConfig();
        config.setPoolName("skiplocked-side");
        config.setDataSource(new ConnectorDataSource(this::connectForPool));
        config.setAutoCommit(autoCommit);
        if (!database.hasOneWriter()) {
            // Without a lock to try, a snapshot is what makes a write to a held row fail instead of wait.
            boolean snapshots = !autoCommit && database.target.rowLocks == Target.RowLocks.NONE;
            config.setTransactionIsolation(snapshots ? "TRANSACTION_SERIALIZABLE" : "TRANSACTION_READ_COMMITTED");
        }
        config.setMaximumPoolSize(SIZE);
        config.setMinimumIdle(0);
        config.setIdleTimeout(IDLE_MILLIS);
        config.setConnectionTimeout(WAIT_MILLIS);
        config.setScheduledExecutor(endpoint.timers());
        config.setThreadFactory(Endpoint::daemon);

        return config;
    }

    /** A connection outside the pool, in auto-commit, for work that changes its settings. */
    public Connection connect() throws SQLException {
        Connection connection = endpoint.connector.connect();
        try {
            connection.setAutoCommit(true);
            database.imitate(connection);

            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    void close() {
        opening.lock();
        try {
            closed = true;
            HikariDataSource open = pool;
            if (open != null) {
                open.close();
            }
        } finally {
            opening.unlock();
        }
    }
}
