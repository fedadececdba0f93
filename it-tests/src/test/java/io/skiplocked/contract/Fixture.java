package io.skiplocked.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.skiplocked.connection.Session;
import io.skiplocked.lock.LeaseSetup;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterEach;

/** What a test on a real database starts from: sessions, a table of jobs, and other threads. */
public abstract class Fixture {
    protected TestDatabase database;
    /** In auto-commit. */
    protected Client admin;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private int strangers;

    protected final void open(TestDatabase opened) throws SQLException {
        database = opened;
        admin = new Client(opened.connect("worker=admin"), true);
    }

    @AfterEach
    final void closeDatabase() throws Exception {
        threads.shutdownNow();
        if (database != null) {
            database.close();
        }
    }

    /** A session with auto-commit off. Those with equal options share the driver's memory, as in one process. */
    protected final Client worker(String... options) throws SQLException {
        return new Client(database.connect(options), false);
    }

    /** A session that shares nothing with the others but the server, as in another process. */
    protected final Client stranger(String... options) throws SQLException {
        return worker(Stream.concat(Stream.of("worker=stranger" + ++strangers), Stream.of(options))
                .toArray(String[]::new));
    }

    /** A session without the driver. */
    protected final Client outsider() throws SQLException {
        Client outsider = new Client(database.connectDirectly(), false);
        if (database.server != Server.SQLITE) {
            outsider.connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
        return outsider;
    }

    protected void createTable(String name, String columns) throws SQLException {
        admin.run("CREATE TABLE " + name + " (" + columns + ")");
    }

    public static void installLease(Connection connection, String table) throws SQLException {
        LeaseSetup setup = new LeaseSetup(connection.unwrap(Session.class));
        setup.install(setup.table(table));
    }

    /** Ready jobs with ids from 1, whose weight is their id. */
    protected final void createJobs(int count) throws SQLException {
        createTable(
                "jobs",
                "id NUMBER(9) PRIMARY KEY, state CHAR(1) NOT NULL, weight NUMBER(9) NOT NULL, runs NUMBER(9) NOT NULL");
        admin.run("CREATE INDEX jobs_by_state ON jobs (state, id)");
        addJobs(1, count);
    }

    protected final void addJobs(int first, int last) throws SQLException {
        for (int from = first; from <= last; from += 1000) {
            admin.run(IntStream.rangeClosed(from, Math.min(last, from + 999))
                    .mapToObj(id -> "(" + id + ", 'R', " + id + ", 0)")
                    .collect(joining(", ", "INSERT INTO jobs VALUES ", "")));
        }
    }

    /** Has the server end a session, and waits until it is gone. */
    protected final void kill(Client victim) throws Exception {
        boolean mySql = database.server.isMySql();
        int id = victim.ids(mySql ? "SELECT CONNECTION_ID()" : "SELECT pg_backend_pid()")
                .get(0);
        Client killer = new Client(database.connectDirectly(), true);
        killer.run(mySql ? "KILL " + id : "SELECT pg_terminate_backend(" + id + ")");
        eventually(() -> killer.ids(
                        mySql
                                ? "SELECT id FROM information_schema.processlist WHERE id = ?"
                                : "SELECT pid FROM pg_stat_activity WHERE pid = ?",
                        id)
                .isEmpty());
    }

    protected final <T> Future<T> inBackground(Callable<T> task) {
        return threads.submit(task);
    }

    /** Starts a task, and returns once its thread is waiting inside the driver. */
    protected final <T> Future<T> blockedInDriver(Callable<T> task) throws Exception {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        Future<T> result = inBackground(() -> {
            thread.complete(Thread.currentThread());
            return task.call();
        });
        eventually(() -> result.isDone()
                || String.valueOf(LockSupport.getBlocker(thread.get())).contains("Execution"));
        return result;
    }

    /** Waits for something that no latch can signal, such as a server noticing a dead client. */
    public static void eventually(Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plusSeconds(30);
        while (!condition.call()) {
            assertThat(Instant.now())
                    .as("the time by which the condition should hold")
                    .isBefore(deadline);
            Thread.sleep(5);
        }
    }

    protected static SQLException failure(ThrowableAssert.ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        Throwable cause = thrown instanceof ExecutionException ? thrown.getCause() : thrown;
        assertThat(cause).isInstanceOf(SQLException.class);
        return (SQLException) cause;
    }

    protected static void assertRefused(ThrowableAssert.ThrowingCallable call, String naming) {
        SQLException refusal = failure(call);
        assertThat(refusal.getMessage()).contains(naming);
        assertThat(refusal.getSQLState()).startsWith("42");
    }
}
