package io.skiplocked.claim;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Hold;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Session;
import io.skiplocked.connection.Span;
import io.skiplocked.connection.Transaction;
import io.skiplocked.connection.Work;
import io.skiplocked.database.Database;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * SQL/MX's cursor: it locks and changes a row only as it hands it over, so closing it early loses
 * nothing. As a stream it outlives transactions, and waits for rows when there are none.
 */
final class RowByRowCursor implements Cursor {
    private static final int STREAM_TIMED_OUT = 8006;

    private final Execution execution;
    private final Session session;
    private final Transaction transaction;
    private final ClaimStatements claim;
    private final boolean stream;
    /** The keys that were handed over and may still match. A high-water mark would lose late commits. */
    private final Set<Key> delivered = ConcurrentHashMap.newKeySet();

    private final @Nullable Span opened;
    private @Nullable ClaimLoop loop;
    private @Nullable Span span;
    private long allowed;
    private volatile boolean closed;

    /** Makes the rows of a transaction that is rolled back come again. */
    private final class Redelivery implements Hold {
        final List<Key> keys = new ArrayList<>();

        @Override
        public void release(boolean committed) {
            if (!committed) {
                keys.forEach(delivered::remove);
            }
        }
    }

    private @Nullable Key lastDelivered;

    RowByRowCursor(Execution execution, ClaimStatements claim, long maxRows) throws SQLException {
        this.execution = execution;
        this.session = execution.session;
        this.transaction = session.transaction;
        this.claim = claim;
        this.stream = claim.claim.is(Claim.Trait.STREAM);
        this.allowed = Math.min(maxRows, claim.claim.selection.range.count.rows(execution.binds));
        this.opened = transaction.isOpen() && !stream ? transaction.span() : null;
        boolean readsSnapshot = claim.claim.locking.strength == Locking.Strength.NONE
                && session.sight() == Database.Sight.STALE
                && transaction.isOpen()
                && !session.database().hasOneWriter();
        if (stream && (readsSnapshot || session.sight() == Database.Sight.SNAPSHOT)) {
            throw Refusal.of(
                    "a stream would never see new rows in the snapshot of this isolation level", "Use READ COMMITTED");
        }
        if (stream && claim.action == null && !claim.tables.stream().allMatch(TableStatements::hasStableKey)) {
            throw Refusal.of(
                    "a stream cannot tell which rows it has delivered from a table without a key", "Add a primary key");
        }
        this.loop = new ClaimLoop(execution, claim, stream, delivered);
    }

    @Override
    public @Nullable Row next() throws SQLException {
        if (allowed == 0) {
            return null;
        }
        Cursor.requireOpen(opened);
        execution.restartClock();
        Row row = stream ? await() : attempt();
        if (row == null || allowed != Amount.UNLIMITED) {
            allowed = row == null ? 0 : allowed - 1;
        }
        return row;
    }

    private Row await() throws SQLException {
        long start = System.nanoTime();
        long timeout = session.streamTimeoutNanos();
        try (Arrivals.Waiter waiter = Arrivals.of(session.peers(), claim).enter(execution, claim, delivered)) {
            while (true) {
                boolean wasFresh = loop == null || !loop.hasScanned();
                Row row = attempt();
                if (row != null) {
                    waiter.served();
                    return row;
                }
                if (wasFresh && !waiter.await(timeout - (System.nanoTime() - start), () -> closed)) {
                    throw new SQLException(
                            "skiplocked: no row came within the stream timeout. The stream is still open.",
                            "HYT00",
                            STREAM_TIMED_OUT);
                }
            }
        }
    }

    private @Nullable Row attempt() throws SQLException {
        return session
                .exclusively(() -> {
                    if (closed) {
                        throw new SQLException("skiplocked: the result set was closed.", "24000");
                    }
                    return transaction.dropIfFruitless(() -> transaction.within(this::takeOne));
                })
                .stream()
                .findFirst()
                .orElse(null);
    }

    private List<Row> takeOne() throws SQLException {
        ClaimLoop current = loop == null ? new ClaimLoop(execution, claim, true, delivered) : loop;
        // A stream that takes its rows starts from the head each time: it keeps its order, and no memory.
        boolean takes = claim.claim.locking.strength != Locking.Strength.NONE;
        loop = stream && takes ? null : current;
        // The application has probably dealt with the last row. Forgotten now, it comes again if it is queued again.
        if (lastDelivered != null && !current.isEligible(lastDelivered)) {
            delivered.remove(lastDelivered);
        }
        lastDelivered = null;
        List<Row> rows = new ArrayList<>();
        current.fetch(1, rows);
        if (rows.isEmpty()) {
            current.forgetIneligible(delivered);
            loop = stream ? null : current;
            return rows;
        }
        Row.closeAll(rows.subList(1, rows.size()));
        span = takes && transaction.isOpen() ? transaction.span() : null;
        List<Row> changed = change(rows.subList(0, 1));
        Key key = changed.get(0).key();
        if (stream
                && (claim.action == null
                        || (claim.claim.action.kind == Action.Kind.UPDATE && current.isEligible(key)))) {
            remember(key, current);
        }
        return changed;
    }

    private List<Row> change(List<Row> row) throws SQLException {
        if (claim.action == null) {
            return row;
        }
        Work<List<Row>> change = () -> new Changer(execution, claim).change(row);
        return claim.claim.action.newColumns.isEmpty()
                ? change.run()
                : transaction.savepoints().allOrNothing(true, change);
    }

    private void remember(Key key, ClaimLoop current) {
        current.forgetIneligible(delivered);
        delivered.add(key);
        lastDelivered = key;
        if (span != null) {
            span.hold(this, Redelivery.class, Redelivery::new).keys.add(key);
        }
    }

    @Override
    public boolean hasNext() throws SQLException {
        throw Refusal.of("this cursor takes a row only when it hands it over, so it cannot look ahead", "Call next()");
    }

    @Override
    public void requireHeld() throws SQLException {
        Cursor.requireOpen(span);
    }

    @Override
    public void close() {
        closed = true;
        execution.wake();
    }
}
