package io.skiplocked;

import io.skiplocked.connection.Connector;
import io.skiplocked.connection.Endpoint;
import io.skiplocked.option.DriverUrl;
import io.skiplocked.option.Options;
import io.skiplocked.sql.model.Refusal;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.jspecify.annotations.Nullable;

/**
 * Gives SKIP LOCKED to the connections of another data source. Below a pool, wrap the database's own
 * data source. Above one, also give a second data source for the driver's side connections, because
 * they must never wait for the application's pool.
 *
 * <p>It keeps its caches and side connections until it is {@linkplain #close closed}. It has no XA:
 * a transaction manager would commit behind the driver's back.
 */
public final class SkipLockedDataSource implements DataSource, AutoCloseable {
    private static final Pattern POOLS = Pattern.compile("Hikari|Pool|BasicDataSource|Druid|Agroal|tomcat");

    private final Properties options = new Properties();
    private final Map<Object, Endpoint> endpoints = new ConcurrentHashMap<>();
    private volatile @Nullable DataSource dataSource;
    private volatile @Nullable DataSource sideDataSource;

    /** Creates one to be configured through its setters, as JNDI and application servers do. */
    public SkipLockedDataSource() {}

    /** Wraps a data source that is not a pool. */
    public SkipLockedDataSource(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    /** Wraps a pool. The second data source must reach the same server as the same user. */
    public SkipLockedDataSource(DataSource pool, DataSource sideDataSource) {
        this.dataSource = pool;
        this.sideDataSource = sideDataSource;
    }

    /** Sets the data source to wrap. */
    public void setDataSource(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    /** Sets the data source for side connections. */
    public void setSideDataSource(DataSource sideDataSource) {
        this.sideDataSource = sideDataSource;
    }

    /** Sets options as a URL has them: {@code skiplocked.source=oracle&skiplocked.rownum=unlocked}. */
    public void setOptions(String pairs) {
        for (String pair : pairs.split("[&;]", -1)) {
            String[] sides = (pair + "=").split("=", -1);
            if (!pair.isBlank()) {
                options.setProperty(sides[0].trim(), sides[1]);
            }
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        return wrap(List.of(), DataSource::getConnection);
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return wrap(Arrays.asList(user, password), source -> source.getConnection(user, password));
    }

    private interface Opener {
        Connection open(DataSource source) throws SQLException;
    }

    private Connection wrap(List<String> login, Opener opener) throws SQLException {
        DataSource real = real();
        Options checked = DriverUrl.optionsOf(options);
        Connector side = () -> opener.open(side(real));
        Object key = List.of(this, login);
        endpoints.computeIfAbsent(key, unused -> Endpoint.join(key, checked, side));
        return Connections.open(() -> opener.open(real), key, checked, side);
    }

    private DataSource real() throws SQLException {
        DataSource real = dataSource;
        if (real == null) {
            throw Refusal.of("this SkipLockedDataSource wraps nothing yet", "Call setDataSource");
        }
        // H2's only data source is both kinds, and its plain connections are not XA ones.
        if (real instanceof XADataSource && real.getClass().getSimpleName().contains("XA")) {
            throw noXa();
        }
        return real;
    }

    private DataSource side(DataSource real) throws SQLException {
        DataSource side = sideDataSource;
        if (side == null && POOLS.matcher(real.getClass().getName()).find()) {
            throw Refusal.of(
                    "this statement needs a side connection, which must not come from the application's pool",
                    "Give SkipLockedDataSource a second data source, or put it below the pool");
        }
        return side == null ? real : side;
    }

    private static SQLException noXa() {
        return Refusal.of(
                "XA is not supported, because a transaction manager would commit without freeing or fencing claimed rows",
                "Use a plain data source and local transactions for the queue");
    }

    /** Lets go of the caches, threads and side connections, as soon as the last connection has closed. */
    @Override
    public void close() {
        endpoints.keySet().stream()
                .map(endpoints::remove)
                .filter(Objects::nonNull)
                .forEach(Endpoint::leave);
    }

    @Override
    public PrintWriter getLogWriter() throws SQLException {
        return real().getLogWriter();
    }

    @Override
    public void setLogWriter(PrintWriter out) throws SQLException {
        real().setLogWriter(out);
    }

    @Override
    public int getLoginTimeout() throws SQLException {
        return real().getLoginTimeout();
    }

    @Override
    public void setLoginTimeout(int seconds) throws SQLException {
        real().setLoginTimeout(seconds);
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getLogger("io.skiplocked");
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (type == XADataSource.class) {
            throw noXa();
        }
        return type.isInstance(this)
                ? type.cast(this)
                : type.isInstance(real()) ? type.cast(real()) : real().unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type != XADataSource.class
                && (type.isInstance(this) || type.isInstance(real()) || real().isWrapperFor(type));
    }
}
