package io.skiplocked.server;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;

/** An empty database or schema of one test's own, and the connections that the test opens to it. */
public final class TestDatabase implements AutoCloseable {
    private static org.h2.tools.Server h2Listener;

    public final Server server;
    public final String name;
    /** The real driver's URL. */
    public final String url;

    private final AutoCloseable drop;
    private final Queue<Connection> connections = new ConcurrentLinkedQueue<>();

    private org.hsqldb.server.Server hsqldbListener;

    private TestDatabase(Server server, String name, String url, AutoCloseable drop) {
        this.server = server;
        this.name = name;
        this.url = url;
        this.drop = drop;
    }

    static TestDatabase on(Server server, String serverUrl) throws SQLException {
        String name = newName();
        execute(serverUrl, "CREATE SCHEMA " + name);
        return server.isMySql()
                ? new TestDatabase(
                        server,
                        name,
                        serverUrl.replaceFirst("(//[^/]*/)[^?]*", "$1" + name),
                        () -> execute(serverUrl, "DROP SCHEMA " + name))
                : new TestDatabase(
                        server,
                        name,
                        serverUrl + "&currentSchema=" + name,
                        () -> execute(serverUrl, "DROP SCHEMA " + name + " CASCADE"));
    }

    static TestDatabase embedded(Server server) {
        String name = newName();
        if (server == Server.H2) {
            String url = "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=60000";
            return new TestDatabase(server, name, url, () -> execute(url, "SHUTDOWN"));
        }
        if (server == Server.HSQLDB) {
            String url = "jdbc:hsqldb:mem:" + name + ";hsqldb.tx=mvcc";
            return new TestDatabase(server, name, url, () -> execute(url, "SHUTDOWN"));
        }
        Path folder = Path.of(System.getProperty("java.io.tmpdir"), name);
        folder.toFile().mkdir();
        return new TestDatabase(
                server,
                name,
                "jdbc:sqlite:" + folder.resolve("test.db") + "?journal_mode=WAL&synchronous=OFF",
                () -> Programs.delete(folder));
    }

    /** A real URL by which another process reaches this database. */
    public String urlForOtherProcess() throws SQLException {
        if (server == Server.HSQLDB) {
            return "jdbc:hsqldb:hsql://127.0.0.1:" + hsqldbPort() + "/" + name;
        }
        return server == Server.H2 ? url.replace("mem:", "tcp://127.0.0.1:" + h2Port() + "/mem:") : url;
    }

    public static String throughDriver(String realUrl) {
        return realUrl.replaceFirst("jdbc:", "jdbc:skiplocked:");
    }

    /** A connection through the driver, in auto-commit. Options read {@code source=target}. */
    public Connection connect(String... options) throws SQLException {
        return track(DriverManager.getConnection(throughDriver(url), properties(options)));
    }

    /** A connection of the real driver alone. */
    public Connection connectDirectly() throws SQLException {
        return track(DriverManager.getConnection(url));
    }

    public static Properties properties(String... options) {
        Properties properties = new Properties();
        for (String option : options) {
            properties.put("skiplocked." + option.split("=")[0], option.split("=")[1]);
        }
        return properties;
    }

    @Override
    public void close() throws Exception {
        for (Connection connection : connections) {
            connection.close();
        }
        drop.close();
    }

    private Connection track(Connection connection) throws SQLException {
        // A long run would otherwise keep every connection that it has closed.
        for (Connection earlier : connections) {
            if (earlier.isClosed()) {
                connections.remove(earlier);
            }
        }
        connections.add(connection);
        return connection;
    }

    private int hsqldbPort() {
        if (hsqldbListener == null) {
            hsqldbListener = new org.hsqldb.server.Server();
            hsqldbListener.setLogWriter(null);
            hsqldbListener.setDaemon(true);
            hsqldbListener.setAddress("127.0.0.1");
            hsqldbListener.setPort(0);
            hsqldbListener.setDatabaseName(0, name);
            hsqldbListener.setDatabasePath(0, "mem:" + name);
            hsqldbListener.start();
        }
        return hsqldbListener.getLocalPort();
    }

    private static synchronized int h2Port() throws SQLException {
        if (h2Listener == null) {
            h2Listener = org.h2.tools.Server.createTcpServer("-tcpPort", "0", "-tcpDaemon")
                    .start();
        }
        return h2Listener.getPort();
    }

    private static String newName() {
        return "skiplocked_" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    }

    private static void execute(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static {
        System.setProperty("h2.bindAddress", "127.0.0.1");
    }
}
