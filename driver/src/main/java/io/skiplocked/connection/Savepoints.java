package io.skiplocked.connection;

import io.skiplocked.database.Database;
import io.skiplocked.database.Failure;
import io.skiplocked.database.Queries;
import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.target.Target;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A transaction's savepoints, and which of its claims each would undo. */
public final class Savepoints {
    private static final String ROUTINE = "SAVEPOINT skiplocked_routine";

    private static final class Mark {
        final Savepoint savepoint;
        final @Nullable String name;
        final @Nullable Span before;

        Mark(Savepoint savepoint, @Nullable String name, @Nullable Span before) {
            this.savepoint = savepoint;
            this.name = name;
            this.before = before;
        }
    }

    private final Session session;
    private final Transaction transaction;
    private final List<Mark> marks = new ArrayList<>();
    private boolean enlisted;
    /** Whether a savepoint may have been set before InnoDB joined the transaction. */
    private boolean early;

    private boolean inRoutine;

    Savepoints(Session session, Transaction transaction) {
        this.session = session;
        this.transaction = transaction;
    }

    public Savepoint set(@Nullable String name) throws SQLException {
        transaction.requireOpen("set a savepoint");
        Database database = session.database();
        if (onInnoDb() && !transaction.hasSomethingToLose()) {
            enlistInnoDb();
        }
        early |= onInnoDb() && !enlisted && !transaction.hasTouchedAny();
        Savepoint savepoint = transaction.boundaries.savepoint(name);
        transaction.advance(Transaction.Progress.SET_UP);
        marks.add(new Mark(savepoint, name, database.savepointsFreeRows() ? transaction.spans.split() : null));
        return savepoint;
    }

    /**
     * InnoDB frees every row on a rollback to a savepoint that was set before it joined the
     * transaction, and none otherwise. This makes it always the second.
     */
    private void enlistInnoDb() throws SQLException {
        Queries.run(session.connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
        transaction.advance(Transaction.Progress.READ);
        enlisted = true;
    }

    private boolean onInnoDb() {
        return session.database().target.has(Target.Feature.INNODB);
    }

    /** MySQL's procedures may commit or roll back without a word, and only a savepoint that is gone shows it. */
    void beforeRoutine() throws SQLException {
        if (onInnoDb()) {
            Queries.run(session.connection, ROUTINE);
            inRoutine = true;
        }
    }

    void afterRoutine() {
        try {
            if (inRoutine) {
                inRoutine = false;
                Queries.run(session.connection, "RELEASE " + ROUTINE);
            }
        } catch (SQLException e) {
            // Any other error will meet the application's next call too.
            if (session.database().classify(e) == Failure.NO_SAVEPOINT) {
                transaction.spans.endCursors();
            }
        }
    }

    public void rollbackTo(Savepoint savepoint) throws SQLException {
        int index = indexOf(savepoint);
        transaction.boundaries.rollback(savepoint);
        marks.subList(index + 1, marks.size()).clear();
        if (session.database().savepointsFreeRows()) {
            transaction.spans.endAfter(marks.get(index).before, false);
        } else if (early) {
            transaction.spans.endCursors();
        }
    }

    public void release(Savepoint savepoint) throws SQLException {
        int index = indexOf(savepoint);
        transaction.boundaries.release(savepoint);
        marks.remove(index);
    }

    /**
     * Runs work that must leave no change if it fails, and no lock either where the target can free
     * one. The transaction must be open.
     */
    public <T> T allOrNothing(boolean writes, Work<T> work) throws SQLException {
        boolean alone = !transaction.hasSomethingToLose();
        Savepoint savepoint = !alone && (writes || session.database().savepointsFreeRows()) ? set(null) : null;
        T result;
        try {
            result = work.run();
        } catch (SQLException e) {
            try {
                if (alone) {
                    transaction.undo();
                } else if (savepoint != null && !session.database().classify(e).endsTransaction()) {
                    // HSQLDB will not release a savepoint that it has rolled back to.
                    rollbackTo(savepoint);
                    marks.remove(indexOf(savepoint));
                }
            } catch (SQLException undoing) {
                // What the work changed must not be committed, so the whole transaction goes.
                e.addSuppressed(undoing);
                throw session.errors.lost("the driver could not undo a statement that failed", e);
            }
            throw e;
        }
        if (savepoint != null) {
            release(savepoint);
        }
        return result;
    }

    void obey(Control control) throws SQLException {
        if (control.kind == Control.Kind.ROLLBACK_TO) {
            rollbackTo(named(control.name));
        } else if (control.kind == Control.Kind.RELEASE) {
            release(named(control.name));
        } else {
            set(control.name);
        }
    }

    boolean has(String name) {
        return marks.stream().anyMatch(mark -> name.equalsIgnoreCase(mark.name));
    }

    boolean isEmpty() {
        return marks.isEmpty();
    }

    Savepoint named(String name) throws SQLException {
        return marks.get(last(mark -> name.equalsIgnoreCase(mark.name))).savepoint;
    }

    void clear() {
        marks.clear();
        enlisted = false;
        early = false;
    }

    private int indexOf(Savepoint savepoint) throws SQLException {
        return last(mark -> mark.savepoint.equals(savepoint));
    }

    private int last(Predicate<Mark> wanted) throws SQLException {
        for (int i = marks.size() - 1; i >= 0; i--) {
            if (wanted.test(marks.get(i))) {
                return i;
            }
        }
        throw new SQLException("skiplocked: this transaction has no such savepoint.", "3B001", 1086);
    }
}
