package io.skiplocked.server;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.opentest4j.TestAbortedException;

/** The databases that the tests run on. Adding one takes a line here and a way to start it. */
public enum Server {
    MYSQL57("mysql:5.7", Launchers::mySql57),
    MYSQL84("mysql:8.4", Launchers::mySql84),
    MARIADB102("mariadb:10.2", Launchers::mariaDb102),
    MARIADB1011("mariadb:10.11", Launchers::mariaDb1011),
    POSTGRES("postgres:17", Launchers::postgres),
    H2(null, null),
    SQLITE(null, null),
    HSQLDB(null, null);

    private final String image;
    private final Callable<LocalServer> launcher;
    private String url;
    private String whyMissing;

    Server(String image, Callable<LocalServer> launcher) {
        this.image = image;
        this.launcher = launcher;
    }

    /** All of them, or those that {@code -Dservers=mysql57,h2} names. */
    public static List<Server> chosen(Server... among) {
        String names = System.getProperty("servers", "").toUpperCase(Locale.ROOT);
        return Arrays.stream(among.length == 0 ? values() : among)
                .filter(server -> names.isEmpty() || List.of(names.split(",")).contains(server.name()))
                .toList();
    }

    public boolean isMySql() {
        return name().startsWith("M");
    }

    /** A new, empty database. A server that cannot be had skips the test, or fails it in CI. */
    public TestDatabase newDatabase() throws SQLException {
        return launcher == null ? TestDatabase.embedded(this) : TestDatabase.on(this, url());
    }

    /** A server of this kind that the caller has to itself, and may stop or configure. */
    public LocalServer launch(String... settings) {
        try {
            return launcher.call().start(settings);
        } catch (Exception e) {
            throw missing(this + " cannot be started here: " + e.getMessage());
        }
    }

    public static RuntimeException missing(String why) {
        if ("true".equals(System.getenv("CI"))) {
            return new IllegalStateException(why);
        }
        return new TestAbortedException(why);
    }

    private synchronized String url() {
        if (url == null && whyMissing == null) {
            try {
                url = find();
            } catch (Exception e) {
                whyMissing = this + " is not available: " + e.getMessage() + ". See docs/testing.md.";
                System.err.println("\n!!!! SKIPPING EVERY TEST ON " + whyMissing + "\n");
            }
        }
        if (url == null) {
            throw missing(whyMissing);
        }
        return url;
    }

    private String find() throws Exception {
        String explicit = System.getenv("SKIPLOCKED_TEST_" + name());
        if (explicit != null) {
            return explicit;
        }
        return Containers.engineAnswers()
                ? Containers.start(this, image)
                : launcher.call().start().url();
    }

    /** The URL of a server that needs no password. MariaDB gets its own driver, and MySQL Connector/J. */
    String url(String host, int port) {
        String address = "://" + host + ":" + port + "/";
        if (this == POSTGRES) {
            return "jdbc:postgresql" + address + "postgres?user=postgres";
        }
        return name().startsWith("MARIADB")
                ? "jdbc:mariadb" + address + "?user=root"
                : "jdbc:mysql" + address + "?user=root&useSSL=false&allowPublicKeyRetrieval=true";
    }
}
