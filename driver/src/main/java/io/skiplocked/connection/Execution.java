package io.skiplocked.connection;

import static java.util.Objects.requireNonNull;

import io.skiplocked.database.Queries;
import io.skiplocked.sql.model.SequenceName;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One execution of an application's statement: its binds, its deadline and its cancellation. */
public final class Execution {
    /** The SQLState of a statement that was cancelled or timed out. */
    static final String CANCELLED = "57014";

    private static final int ORACLE_CANCELLED = 1013;
    /** How often a wait looks whether its connection was closed. */
    private static final long GLANCE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    public final Session session;
    public final Binds binds;

    final Supplies supplies;

    private final Map<String, Long> drawn = new HashMap<>(0);
    private final int timeoutSeconds;
    private long deadline;
    private volatile boolean cancelled;
    private volatile @Nullable Statement running;
    private volatile @Nullable Thread waiter;

    public Execution(Session session, Binds binds, Supplies supplies, int timeoutSeconds) {
        this.supplies = supplies;
        this.session = session;
        this.binds = binds;
        this.timeoutSeconds = timeoutSeconds;
        this.deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
    }

    /** Gives a later fetch the whole query timeout again. */
    public void restartClock() {
        deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
    }

    /** May be called from any thread. */
    public void cancel() throws SQLException {
        cancelled = true;
        wake();
        cancelRunning();
    }

    /** Stops the statement that is on its way, but not the execution. */
    public void cancelRunning() throws SQLException {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            // The statement may have finished and closed in the meantime.
            if (statement == running) {
                throw e;
            }
        }
    }

    /** Ends a {@link #pause} early. */
    public void wake() {
        LockSupport.unpark(waiter);
    }

    /** Throws if the application has cancelled, closed or run out of time. */
    public void check() throws SQLException {
        session.requireOpen();
        if (cancelled) {
            cancelled = false;
            throw new SQLException("skiplocked: the statement was cancelled.", CANCELLED, ORACLE_CANCELLED);
        }
        if (timeoutSeconds > 0 && deadline - System.nanoTime() <= 0) {
            throw new SQLTimeoutException(
                    "skiplocked: the statement ran past its query timeout.", CANCELLED, ORACLE_CANCELLED);
        }
    }

    /** Waits until a condition holds, and returns false if the time runs out first. */
    public boolean pause(long nanos, BooleanSupplier until) throws SQLException {
        long start = System.nanoTime();
        waiter = Thread.currentThread();
        try {
            while (!until.getAsBoolean()) {
                check();
                if (Thread.currentThread().isInterrupted()) {
                    throw new SQLException(
                            "skiplocked: the thread was interrupted while it waited.", CANCELLED, ORACLE_CANCELLED);
                }
                long left = nanos - (System.nanoTime() - start);
                if (left <= 0) {
                    return false;
                }
                LockSupport.parkNanos(this, Math.min(left, GLANCE_NANOS));
            }
            return true;
        } finally {
            waiter = null;
        }
    }

    /** Runs a query whose only columns are a key. */
    public List<Key> keys(Connection on, Sql sql, List<?> arguments, int width) throws SQLException {
        return list(on, sql, arguments, row -> Key.read(row, 1, width));
    }

    public <T> List<T> list(Connection on, Sql sql, List<?> arguments, Queries.Reader<T> reader) throws SQLException {
        try (OwnStatements.Loan loan = borrow(on, sql, false)) {
            return Queries.all(requireNonNull(loan.ran(run(loan.statement, sql, arguments))), reader);
        }
    }

    /** Runs a query whose last columns are a key. The caller closes the rows. */
    public List<Row> rows(Connection on, Sql sql, List<?> arguments, int keyWidth) throws SQLException {
        boolean copies = session.database().hasOneWriter();
        OwnStatements.Loan loan = borrow(on, sql, !copies);
        try {
            ResultSet result = requireNonNull(loan.ran(run(loan.statement, sql, arguments)));
            return copies ? CopiedRow.of(loan, result, keyWidth, session) : ScrolledRow.of(loan, result, keyWidth);
        } catch (SQLException e) {
            loan.statement.close();
            throw e;
        }
    }

    /** Runs a change, and returns its count. */
    public int update(Connection on, Sql sql, List<?> arguments) throws SQLException {
        try (OwnStatements.Loan loan = borrow(on, sql, false)) {
            // Before a plain execute, Connector/J asks the server whether the connection is read-only.
            int count = run(loan.statement, sql, arguments, loan.statement::executeUpdate);
            loan.ran(false);
            return count;
        }
    }

    private OwnStatements.Loan borrow(Connection on, Sql sql, boolean scrolls) throws SQLException {
        OwnStatements side =
                on == session.connection ? null : session.peers().readers.statementsOf(on);
        return side == null
                ? session.statements.borrow(on, sql, scrolls, timeoutSeconds == 0)
                : side.borrow(side.own, sql, scrolls, timeoutSeconds == 0);
    }

    /** Binds and executes, and returns whether there is a result set. */
    public boolean run(PreparedStatement statement, Sql sql, List<?> arguments) throws SQLException {
        return run(statement, sql, arguments, statement::execute);
    }

    private <T> T run(PreparedStatement statement, Sql sql, List<?> arguments, Work<T> execute) throws SQLException {
        new SlotBinder(statement, binds, arguments, this).bind(sql, 0);
        // MariaDB's driver would put its timer around the one that the statement already has.
        int seconds = timeoutSeconds > 0 && !sql.text.startsWith("SET STATEMENT")
                ? (int) Math.max(1, TimeUnit.NANOSECONDS.toSeconds(deadline - System.nanoTime() - 1) + 1)
                : 0;
        if (seconds > 0) {
            statement.setQueryTimeout(seconds);
        }
        running = statement;
        try {
            check();
            return execute.run();
        } finally {
            running = null;
            // H2 keeps one timeout for the whole connection.
            if (seconds > 0 && seconds < timeoutSeconds && !statement.isClosed()) {
                statement.setQueryTimeout(timeoutSeconds);
            }
        }
    }

    /** Draws the statement's sequence values now, which SQLite needs to happen before its transaction writes. */
    public void draw(Sql sql) throws SQLException {
        for (Slot slot : sql.slots) {
            if (slot instanceof Slot.NextValue) {
                draw(((Slot.NextValue) slot).sequence, ((Slot.NextValue) slot).row);
            }
        }
    }

    public long draw(SequenceName sequence, int row) throws SQLException {
        String key = sequence + "/" + row;
        Long value = drawn.get(key);
        if (value == null) {
            value = supplies.nextValue(sequence);
            drawn.put(key, value);
        }
        return value;
    }

    /** Makes the next statement draw values of its own. */
    public void forgetDraws() {
        drawn.clear();
    }
}
