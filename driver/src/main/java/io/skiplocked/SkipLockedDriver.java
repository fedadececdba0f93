package io.skiplocked;

import io.skiplocked.option.DriverUrl;
import io.skiplocked.option.Option;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Arrays;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives SKIP LOCKED to the database behind another JDBC driver. Put {@code jdbc:skiplocked:} in
 * place of the {@code jdbc:} of that driver's URL.
 */
public final class SkipLockedDriver implements Driver {
    static {
        try {
            DriverManager.registerDriver(new SkipLockedDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** Creates a driver. Loading the class has already registered one. */
    public SkipLockedDriver() {}

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        DriverUrl parsed = DriverUrl.parse(url, info);
        Driver real = realDriver(parsed.realUrl);
        return Connections.open(
                () -> connect(real, parsed, parsed.realProperties()),
                parsed,
                parsed.options,
                () -> connect(real, parsed, parsed.sideProperties()));
    }

    private static Connection connect(Driver real, DriverUrl url, Properties properties) throws SQLException {
        Connection connection = real.connect(url.realUrl, properties);
        if (connection == null) {
            throw noDriver(url.realUrl, null);
        }
        return connection;
    }

    @Override
    public boolean acceptsURL(@Nullable String url) throws SQLException {
        if (url == null) {
            throw new SQLException("skiplocked: the URL is null.", "08001");
        }
        return DriverUrl.accepts(url);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info) throws SQLException {
        DriverUrl parsed = DriverUrl.parse(url, info);
        DriverPropertyInfo[] real = realDriver(parsed.realUrl).getPropertyInfo(parsed.realUrl, parsed.realProperties());
        return Stream.concat(Arrays.stream(Option.values()).map(parsed.options::describe), Arrays.stream(real))
                .toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return 0;
    }

    @Override
    public int getMinorVersion() {
        return 1;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getLogger("io.skiplocked");
    }

    private static Driver realDriver(String realUrl) throws SQLException {
        try {
            return DriverManager.getDriver(realUrl);
        } catch (SQLException e) {
            throw noDriver(realUrl, e);
        }
    }

    /** Names only the scheme, since the rest of a URL may hold a password. */
    private static SQLException noDriver(String realUrl, @Nullable SQLException cause) {
        String scheme = realUrl.replaceFirst("(?s)^(jdbc:\\w*).*", "$1:");
        return new SQLNonTransientConnectionException(
                "skiplocked: no JDBC driver accepts this " + scheme
                        + " URL. Put the database's own driver on the class path, beside this one.",
                "08001",
                cause);
    }
}
