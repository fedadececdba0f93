package io.skiplocked.connection;

import io.skiplocked.database.Failure;
import io.skiplocked.database.Queries;
import io.skiplocked.database.Task;
import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Effect;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A session's transaction. Every way in which one ends leads through here, to {@link #ended}. */
public final class Transaction {
    /** The SQLState by which an application always hears that its transaction is gone. */
    public static final String ROLLED_BACK = "40001";

    private static final int DEADLOCK_TRIES = 4;

    /** How far a transaction has come, which decides what the driver may do behind its back. */
    enum Progress {
        FRESH,
        /** Only the driver's own reads have run. */
        POLLED,
        /** The application has run statements, but none that touch a table. */
        SET_UP,
        READ,
        WRITTEN
    }

    final Spans spans = new Spans();
    final Boundaries boundaries;

    private final Session session;
    private final Savepoints savepoints;
    private boolean autoCommit;
    /** How many BEGINs are open on a connection that is in auto-commit. */
    private int begun;

    private Progress progress = Progress.FRESH;
    /** The names of the tables that the application's statements have mentioned, in upper case. */
    private final Set<String> touched = new HashSet<>();

    /** The rows that open cursors have locked but not yet handed over. */
    private final List<Collection<Row>> ahead = new ArrayList<>(1);

    private @Nullable Object lastTouched;
    private boolean locked;
    private boolean suspected;
    /** Whether the application has had the real connection, on which it may work unseen at any time. */
    private volatile boolean exposed;

    private int isolation = Connection.TRANSACTION_NONE;

    Transaction(Session session, Boundaries boundaries) throws SQLException {
        this.session = session;
        this.boundaries = boundaries;
        this.savepoints = new Savepoints(session, this);
        this.autoCommit = boundaries.real.getAutoCommit();
    }

    public Savepoints savepoints() {
        return savepoints;
    }

    public boolean isAutoCommit() {
        return autoCommit;
    }

    /** Whether statements join a transaction that outlasts them. */
    public boolean isOpen() {
        return !autoCommit || begun > 0;
    }

    public boolean hasWritten() {
        return progress == Progress.WRITTEN;
    }

    /** Whether a rollback would take anything from the application. */
    public boolean hasSomethingToLose() {
        return locked || exposed || progress.compareTo(Progress.SET_UP) >= 0;
    }

    /** With one writer the real connection stays in auto-commit until the driver sees a write, so nothing can be lost. */
    public void expose() {
        exposed = !session.database().hasOneWriter();
    }

    boolean isUnderWay() {
        return progress != Progress.FRESH;
    }

    boolean hasTouchedAny() {
        return !touched.isEmpty();
    }

    /** Notes a cursor's rows, which it removes from the collection as it hands them over. */
    public void fetched(Collection<Row> rows) {
        ahead.removeIf(earlier -> earlier == rows || earlier.isEmpty());
        ahead.add(rows);
    }

    public boolean hasTouched(TableInfo table) {
        return touched.contains(table.name.toUpperCase(Locale.ROOT));
    }

    /** Ends a transaction in which only the driver has read, so that it holds no table open. */
    public void dropIfIdle() throws SQLException {
        if (progress == Progress.POLLED && !hasSomethingToLose()) {
            undo();
        }
    }

    /**
     * Runs a claim. If it finds nothing, in a transaction that had nothing to lose, that ends, so
     * that a worker that waits holds no table open and no write lock.
     */
    public <T> List<T> dropIfFruitless(Work<List<T>> claim) throws SQLException {
        boolean idle = !hasSomethingToLose();
        List<T> rows = claim.run();
        if (rows.isEmpty() && idle && isOpen()) {
            undo();
        }
        return rows;
    }

    /**
     * Runs a claim, and again if a deadlock undid nothing but the claim itself. Where a try is a
     * short wait, it can meet another claim's side connection in one.
     */
    public <T> T outlastingDeadlocks(Work<T> claim) throws SQLException {
        int tries = hasSomethingToLose() ? 1 : DEADLOCK_TRIES;
        while (true) {
            try {
                return claim.run();
            } catch (SQLException e) {
                if (--tries == 0 || session.errors.classify(e) != Failure.DEADLOCK) {
                    throw e;
                }
                if (isOpen()) {
                    undo();
                }
            }
        }
    }

    /** Whether {@link #startOver} would go unnoticed. */
    public boolean canStartOver() {
        return !hasSomethingToLose() && isolation == Connection.TRANSACTION_NONE;
    }

    /** Frees whatever the driver's own statements have locked so far. */
    public void startOver() throws SQLException {
        boundaries.rollback();
    }

    /** What the open spans hold of one kind. */
    public <T extends Hold> List<T> holds(Class<T> kind) {
        return spans.holds(kind);
    }

    /** The isolation level that text set for this transaction alone, if any. */
    int isolation() {
        return isolation;
    }

    /** The span that holds whatever is claimed now. */
    public Span span() {
        return spans.current();
    }

    /** Notes that a claim has locked a row. */
    public void locked(TableInfo table) {
        locked = true;
        touched.add(table.name.toUpperCase(Locale.ROOT));
    }

    void advance(Progress reached) {
        if (reached.compareTo(progress) > 0 && isOpen()) {
            progress = reached;
        }
    }

    /** Must come before anything that writes on the application's connection. */
    public void beforeWrite() throws SQLException {
        boundaries.beforeWrite();
        advance(Progress.WRITTEN);
    }

    /** Must come before an ordinary statement is sent. */
    void before(Ordinary statement) throws SQLException {
        if (statement.commits && isOpen() && (begun > 0 || hasWritten() || !spans.isEmpty())) {
            commit();
        } else if (statement.effect == Effect.WRITE
                && statement.tables.isEmpty()
                && !ahead.stream().allMatch(Collection::isEmpty)) {
            savepoints.beforeRoutine();
        }
        if (isOpen() && statement.tables != lastTouched && !statement.tables.isEmpty()) {
            lastTouched = statement.tables;
            touched.addAll(statement.tables);
        }
        if (statement.effect == Effect.WRITE || statement.effect == Effect.SCHEMA) {
            beforeWrite();
        } else {
            advance(statement.effect == Effect.READ ? Progress.READ : Progress.SET_UP);
        }
    }

    void after(Ordinary statement) {
        savepoints.afterRoutine();
        if (statement.commits || !isOpen()) {
            if (statement.effect == Effect.WRITE) {
                Commits.announce(statement.tables);
            }
            ended(true);
        }
    }

    public void setAutoCommit(boolean on) throws SQLException {
        if (on == autoCommit) {
            return;
        }
        if (on && progress != Progress.FRESH) {
            commit();
        }
        boundaries.setAutoCommit(on);
        autoCommit = on;
        begun = 0;
    }

    /** Does what a statement of transaction control says. */
    public void obey(Control control) throws SQLException {
        switch (control.kind) {
            case BEGIN:
            case BEGIN_WRITING:
                // On MySQL, beginning a transaction commits the one before.
                if (isOpen() && session.database().target.has(Target.Feature.INNODB)) {
                    commit();
                }
                begin(1);
                if (control.kind == Control.Kind.BEGIN_WRITING) {
                    beforeWrite();
                }
                break;
            case BEGIN_NESTED:
                begin(begun + 1);
                break;
            case COMMIT:
                if (begun > 1) {
                    begun--;
                } else if (isOpen()) {
                    commit();
                }
                break;
            case ROLLBACK:
                if (savepoints.has(control.name)) {
                    savepoints.rollbackTo(savepoints.named(control.name));
                } else if (isOpen()) {
                    rollback();
                }
                break;
            case AUTOCOMMIT_ON:
            case AUTOCOMMIT_OFF:
                setAutoCommit(control.kind == Control.Kind.AUTOCOMMIT_ON);
                break;
            case TRANSACTION_ISOLATION:
                isolation = (int) control.value;
                break;
            default:
                savepoints.obey(control);
        }
    }

    private void begin(int depth) throws SQLException {
        if (autoCommit) {
            if (begun == 0) {
                boundaries.setAutoCommit(false);
            }
            begun = depth;
        }
    }

    public void commit() throws SQLException {
        requireOpen("commit");
        try {
            requireUnspoiled();
            spans.beforeCommit();
        } catch (SQLException e) {
            abandon(e);
            throw e;
        }
        try {
            boundaries.commit();
        } catch (SQLException e) {
            if (!boundaries.survivesFailedCommit()) {
                abandon(e);
            }
            throw e;
        }
        ended(true);
        resumeAutoCommit();
    }

    /** Notes an error that may have spoiled the transaction. */
    void suspect() {
        suspected = isOpen() && progress != Progress.FRESH;
    }

    /** PostgreSQL answers the commit of a spoiled transaction with a rollback, and its driver reports success. */
    private void requireUnspoiled() throws SQLException {
        try {
            if (suspected && hasSomethingToLose()) {
                Queries.run(boundaries.real, "SELECT 1");
            }
        } catch (SQLException e) {
            throw session.errors.lost(
                    "an earlier error spoiled it (the real driver's autosave=always lets a transaction outlive errors)",
                    e);
        }
    }

    public void rollback() throws SQLException {
        requireOpen("rollback");
        undo();
        resumeAutoCommit();
    }

    /** Rolls back because of an error, which is the one that the application should see. */
    void abandon(SQLException cause) {
        if (isOpen()) {
            Task.after(cause, this::rollback);
        }
    }

    /** Runs work in the open transaction, or in one of its own if the connection is in auto-commit. */
    public <T> T within(Work<T> work) throws SQLException {
        if (isOpen()) {
            advance(Progress.POLLED);
            return work.run();
        }
        begin(1);
        advance(Progress.POLLED);
        try {
            T result = work.run();
            commit();
            return result;
        } finally {
            if (isOpen()) {
                abandon(new SQLException());
            }
        }
    }

    /** Runs the driver's own reads without leaving a transaction open where there was none. */
    public <T> T aside(Work<T> reads) throws SQLException {
        T result = reads.run();
        if (isOpen() && progress == Progress.FRESH && !exposed) {
            boundaries.rollback();
        }
        return result;
    }

    /** Rolls back, but leaves a BEGIN in force. */
    void undo() throws SQLException {
        try {
            boundaries.rollback();
        } finally {
            ended(false);
        }
    }

    void requireOpen(String action) throws SQLException {
        if (!isOpen()) {
            throw new SQLException(
                    "skiplocked: cannot " + action + " in auto-commit. Call setAutoCommit(false) first.", "25000");
        }
    }

    private void resumeAutoCommit() throws SQLException {
        if (begun > 0) {
            begun = 0;
            boundaries.setAutoCommit(true);
        }
    }

    /** The server has ended the transaction. */
    void ended(boolean committed) {
        if (!spans.isEmpty()) {
            spans.endAfter(null, committed);
        }
        if (locked || progress == Progress.WRITTEN) {
            Commits.announce(touched);
        }
        savepoints.clear();
        progress = Progress.FRESH;
        touched.clear();
        ahead.clear();
        lastTouched = null;
        locked = false;
        suspected = false;
        isolation = Connection.TRANSACTION_NONE;
        session.transactionEnded();
    }
}
