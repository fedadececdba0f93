package io.skiplocked.connection;

import static java.util.stream.Collectors.toList;

import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The spans of one transaction. Another thread may end them, as {@code abort} does. */
final class Spans {
    private static final System.Logger LOG = System.getLogger("io.skiplocked");

    private final Deque<Span> open = new ConcurrentLinkedDeque<>();
    private final Queue<Hold> unreleased = new ConcurrentLinkedQueue<>();
    private boolean split;

    Span current() {
        Span last = open.peekLast();
        if (last == null || split) {
            last = new Span();
            open.addLast(last);
            split = false;
        }
        return last;
    }

    boolean isEmpty() {
        return open.isEmpty() && unreleased.isEmpty();
    }

    /** Starts a new span with the next claim, and returns the last one before it. */
    @Nullable
    Span split() {
        split = true;
        return open.peekLast();
    }

    /** For when the server may or may not have freed its rows: no cursor hands one over, but gates and fences stay. */
    void endCursors() {
        Span last = open.peekLast();
        if (last != null) {
            open.addLast(last.handOver());
            open.remove(last);
        }
    }

    <T extends Hold> List<T> holds(Class<T> kind) {
        return open.stream()
                .flatMap(span -> span.holds().stream())
                .filter(kind::isInstance)
                .map(kind::cast)
                .collect(toList());
    }

    void beforeCommit() throws SQLException {
        for (Span span : open) {
            for (Hold hold : span.holds()) {
                hold.beforeCommit();
            }
        }
    }

    /** Ends the spans after the given one, or all of them. It never fails, since the server has already let go. */
    void endAfter(@Nullable Span kept, boolean committed) {
        for (int waiting = unreleased.size(); waiting > 0; waiting--) {
            release(unreleased.poll(), false);
        }
        for (Span span = open.peekLast(); span != null && span != kept; span = open.peekLast()) {
            open.removeLastOccurrence(span);
            // Later holds go first, so that this JVM offers a row only once the server's gate is open.
            List<Hold> holds = span.end();
            Collections.reverse(holds);
            holds.forEach(hold -> release(hold, committed));
        }
        split = true;
    }

    private void release(@Nullable Hold hold, boolean committed) {
        try {
            if (hold != null) {
                hold.release(committed);
            }
        } catch (SQLException e) {
            unreleased.add(hold);
            LOG.log(
                    Level.WARNING,
                    "Could not free claimed rows (SQLState {0}); trying again when the next transaction ends",
                    e.getSQLState());
        }
    }
}
