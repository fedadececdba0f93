package io.skiplocked.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Drains a queue with Oracle-style SQL, and checks that each job ran once. */
@Command(
        name = "demo",
        description = "Have several workers drain a queue with Oracle-style SQL. It runs on a temporary"
                + " SQLite database, or with --url in a table of its own that it removes.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class Demo implements Callable<Integer> {
    private static final int WORK_MILLIS = 20;

    @Spec
    CommandSpec command;

    @Mixin
    Login login;

    @Option(names = "--workers", defaultValue = "4", description = "How many workers (default: ${DEFAULT-VALUE}).")
    int workers;

    @Option(names = "--jobs", defaultValue = "12", description = "How many jobs (default: ${DEFAULT-VALUE}).")
    int jobs;

    private final String table =
            "skiplocked_demo_" + Integer.toHexString(ThreadLocalRandom.current().nextInt());
    private final String claim =
            "SELECT id, title FROM " + table + " WHERE state = 'READY' ORDER BY id FOR UPDATE SKIP LOCKED";

    @Override
    public Integer call() throws Exception {
        if (workers < 1 || jobs < 1) {
            throw new CommandLine.ParameterException(command.commandLine(), "--workers and --jobs must be 1 or more");
        }
        if (login.url != null) {
            return run();
        }
        Path folder = Files.createTempDirectory("skiplocked");
        try {
            login.url = "jdbc:sqlite:" + folder.resolve("demo.db") + "?journal_mode=WAL";
            return run();
        } finally {
            try (Stream<Path> files = Files.list(folder)) {
                files.forEach(file -> file.toFile().delete());
            }
            Files.delete(folder);
        }
    }

    private int run() throws Exception {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            DatabaseMetaData server = connection.getMetaData();
            say(
                    "%d workers, %d jobs, on %s %s. Each worker runs:%n  %s%n",
                    workers, jobs, server.getDatabaseProductName(), server.getDatabaseProductVersion(), claim);
            statement.execute(
                    "CREATE TABLE " + table + " (id NUMBER(9) PRIMARY KEY, title VARCHAR2(40), state VARCHAR2(5),"
                            + " runs NUMBER(9), finished TIMESTAMP)");
            try {
                enqueue(connection);
                drain();
                return verify(statement);
            } finally {
                statement.execute("DROP TABLE " + table);
            }
        }
    }

    private void enqueue(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO " + table + " (id, title, state, runs) VALUES (?, ?, 'READY', 0)")) {
            for (int id = 1; id <= jobs; id++) {
                insert.setInt(1, id);
                insert.setString(2, "Send invoice " + id);
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private void drain() throws InterruptedException, ExecutionException {
        ExecutorService pool = Executors.newFixedThreadPool(workers);
        try {
            List<Callable<Integer>> tasks = IntStream.rangeClosed(1, workers)
                    .<Callable<Integer>>mapToObj(worker -> () -> work(worker))
                    .toList();
            for (Future<Integer> worker : pool.invokeAll(tasks)) {
                worker.get();
            }
        } finally {
            pool.shutdown();
        }
    }

    private int work(int worker) throws SQLException, IOException, InterruptedException {
        try (Connection connection = connect();
                PreparedStatement next = connection.prepareStatement(claim);
                PreparedStatement finish = connection.prepareStatement("UPDATE " + table
                        + " SET state = 'DONE', runs = runs + 1, finished = SYSTIMESTAMP WHERE id = ?")) {
            connection.setAutoCommit(false);
            next.setMaxRows(1);
            for (int done = 0; ; done++) {
                try (ResultSet job = next.executeQuery()) {
                    if (!job.next()) {
                        return done;
                    }
                    say("worker %d took job %d: %s", worker, job.getInt("id"), job.getString("title"));
                    Thread.sleep(WORK_MILLIS);
                    finish.setInt(1, job.getInt("id"));
                    finish.executeUpdate();
                }
                connection.commit();
            }
        }
    }

    private int verify(Statement statement) throws SQLException {
        try (ResultSet once = statement.executeQuery("SELECT COUNT(*) FROM " + table + " WHERE runs = 1")) {
            once.next();
            say("%n%d of %d jobs ran exactly once.", once.getInt(1), jobs);
            return once.getInt(1) == jobs ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
        }
    }

    private Connection connect() throws SQLException, IOException {
        return login.connect(Map.of("skiplocked.source", "oracle"));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void say(String format, Object... values) {
        command.commandLine().getOut().println(String.format(Locale.ROOT, format, values));
    }
}
