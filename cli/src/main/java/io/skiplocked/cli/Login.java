package io.skiplocked.cli;

import static java.util.Objects.requireNonNull;

import io.skiplocked.SkipLockedDriver;
import io.skiplocked.option.DriverUrl;
import io.skiplocked.sql.model.Refusal;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to reach a database. */
final class Login {
    @Option(names = "--url", description = "A JDBC URL, with or without the jdbc:skiplocked: prefix.")
    @Nullable
    String url;

    @Option(names = "--user", description = "The database user.")
    @Nullable
    String user;

    @Option(
            names = "--password",
            interactive = true,
            arity = "0",
            defaultValue = "${env:SKIPLOCKED_PASSWORD}",
            description = "Ask for the password. Without this, SKIPLOCKED_PASSWORD is read.")
    @Nullable
    String password;

    @Option(
            names = "--driver",
            paramLabel = "<jar>",
            description = "A JDBC driver to use. SQLite, PostgreSQL and MariaDB"
                    + " (which also serves jdbc:mysql:) are built in.")
    List<Path> drivers = new ArrayList<>();

    private boolean loaded;

    /** Connects through skiplocked. The options apply unless the URL sets them. */
    Connection connect(Map<String, String> options) throws SQLException, IOException {
        if (url == null || !url.startsWith("jdbc:")) {
            throw Refusal.of("--url needs a JDBC URL", "Give one such as jdbc:mysql://localhost/app");
        }
        loadDrivers();
        Properties properties = new Properties();
        properties.putAll(options);
        Optional.ofNullable(user).ifPresent(name -> properties.put("user", name));
        Optional.ofNullable(password).ifPresent(secret -> properties.put("password", secret));
        String rest = url.substring((DriverUrl.accepts(url) ? DriverUrl.PREFIX : "jdbc:").length());
        boolean servedByMariaDb = rest.startsWith("mysql:") && !isServed("jdbc:" + rest);
        String real = servedByMariaDb ? "mariadb:" + rest.substring("mysql:".length()) : rest;
        return requireNonNull(new SkipLockedDriver().connect(DriverUrl.PREFIX + real, properties));
    }

    private static boolean isServed(String realUrl) throws SQLException {
        for (Driver driver : DriverManager.drivers().toList()) {
            if (driver.acceptsURL(realUrl)) {
                return true;
            }
        }
        return false;
    }

    private synchronized void loadDrivers() throws SQLException, IOException {
        if (loaded || drivers.isEmpty()) {
            return;
        }
        List<URL> jars = new ArrayList<>();
        for (Path jar : drivers) {
            jars.add(jar.toRealPath().toUri().toURL());
        }
        // The user's drivers go first, so they win over the built-in ones.
        List<Driver> builtIn = DriverManager.drivers().toList();
        for (Driver driver : builtIn) {
            DriverManager.deregisterDriver(driver);
        }
        ClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
            DriverManager.registerDriver(visible(driver));
        }
        for (Driver driver : builtIn) {
            DriverManager.registerDriver(driver);
        }
        loaded = true;
    }

    /** DriverManager hides a driver whose class the caller cannot load. */
    private static Driver visible(Driver driver) {
        return (Driver) Proxy.newProxyInstance(
                Login.class.getClassLoader(), new Class<?>[] {Driver.class}, (proxy, method, arguments) -> {
                    try {
                        return method.invoke(driver, arguments);
                    } catch (InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                });
    }
}
