package io.skiplocked.server;

import io.skiplocked.database.Queries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A server process on loopback, with its data in a temporary folder. It ends with the JVM at the latest. */
public final class LocalServer implements AutoCloseable {
    private static final Duration START_TIME = Duration.ofSeconds(80);

    final Path folder;

    private final Server server;
    private final int port;
    private final List<String> command;
    private final Map<String, String> environment;
    private Process process;

    LocalServer(Server server, Path folder, int port, List<String> command, Map<String, String> environment) {
        this.server = server;
        this.folder = folder;
        this.port = port;
        this.command = command;
        this.environment = environment;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public String url() {
        return server.url("127.0.0.1", port);
    }

    public TestDatabase newDatabase() throws SQLException {
        return TestDatabase.on(server, url());
    }

    public LocalServer start(String... settings) throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(Launchers.join(command, List.of(settings)))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
        try {
            awaitConnection(url(), process::isAlive);
        } catch (IllegalStateException e) {
            throw new IOException(server + " did not start: " + Files.readString(log), e);
        }
        return this;
    }

    /** Lets the server run only in short bursts, as an exhausted CPU quota does, until the result is closed. */
    public AutoCloseable starve() throws IOException, InterruptedException {
        String pid = String.valueOf(process.pid());
        Process throttle = new ProcessBuilder(
                        "sh", "-c", "while kill -STOP $0; do sleep 0.01; kill -CONT $0; sleep 0.001; done", pid)
                .start();
        return () -> {
            throttle.destroyForcibly().waitFor();
            Programs.run(List.of("sh", "-c", "kill -CONT $0", pid), Map.of());
        };
    }

    /** Shuts the server down in good order. */
    public void stop() throws InterruptedException {
        process.destroy();
        process.waitFor();
    }

    /** Ends the server as a crash would. */
    public void kill() {
        if (process != null) {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Override
    public void close() {
        kill();
        try {
            Programs.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void awaitConnection(String url, BooleanSupplier alive) throws InterruptedException {
        Instant deadline = Instant.now().plus(START_TIME);
        while (true) {
            try (Connection connection = DriverManager.getConnection(url)) {
                Queries.text(connection, "SELECT 1");
                return;
            } catch (SQLException e) {
                if (!alive.getAsBoolean() || Instant.now().isAfter(deadline)) {
                    throw new IllegalStateException("The server did not start", e);
                }
                Thread.sleep(100);
            }
        }
    }
}
