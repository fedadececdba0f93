package io.skiplocked.claim;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Span;
import io.skiplocked.connection.Transaction;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Selection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Locks a claim's rows as they are fetched, one fetch size at a time. */
final class LockingCursor implements Cursor {

    private final Execution execution;
    private final Transaction transaction;
    private final ClaimStatements claim;
    private final ClaimLoop loop;
    private final Deque<Row> ahead = new ArrayDeque<>();
    private final boolean fetchesAll;
    private int fetchSize;
    /** How many more rows may be locked, and how many of those the OFFSET passes over. */
    private long allowed;

    private long offset;
    /** The span that holds the last fetch; null in auto-commit, where nothing stays held. */
    private @Nullable Span span;

    LockingCursor(Execution execution, ClaimStatements claim, long maxRows, int fetchSize) throws SQLException {
        this.execution = execution;
        this.transaction = execution.session.transaction;
        this.claim = claim;
        this.fetchSize = fetchSize;
        Range range = claim.claim.selection.range;
        this.offset = range.offset.rows(execution.binds);
        this.allowed = Math.min(
                Amount.UNLIMITED - ClaimStatements.MAX_KEYS,
                offset + Math.min(maxRows, range.count.rows(execution.binds)));
        // Some targets reject a limit of 0.
        for (Selection window : claim.claim.windows) {
            allowed = window.range.count.rows(execution.binds) == 0 ? 0 : allowed;
        }
        this.fetchesAll =
                !transaction.isOpen() || !range.isAll() || claim.claim.locking.onConflict != Locking.OnConflict.SKIP;
        this.loop = new ClaimLoop(execution, claim, fetchesAll || allowed <= fetchSize, Set.of());
    }

    /** Does the first fetch. */
    void open() throws SQLException {
        try {
            transaction.within(() -> claim.claim.locking.onConflict == Locking.OnConflict.SKIP
                    ? fetch()
                    : transaction.savepoints().allOrNothing(false, this::fetch));
            span = transaction.isOpen() && claim.claim.locking.strength != Locking.Strength.NONE
                    ? transaction.span()
                    : null;
        } catch (SQLException e) {
            close();
            throw e;
        }
    }

    @Override
    public @Nullable Row next() throws SQLException {
        return hasNext() ? ahead.poll() : null;
    }

    @Override
    public boolean hasNext() throws SQLException {
        if (ahead.isEmpty() && (allowed == 0 || loop.isExhausted())) {
            return false;
        }
        requireHeld();
        if (ahead.isEmpty()) {
            execution.restartClock();
            execution.session.exclusively(() -> {
                span = span == null ? null : transaction.span();
                return fetch();
            });
        }
        return !ahead.isEmpty();
    }

    @Override
    public void requireHeld() throws SQLException {
        Cursor.requireOpen(span);
    }

    private boolean fetch() throws SQLException {
        List<Row> rows = new ArrayList<>();
        try {
            loop.fetch((int) (fetchesAll ? allowed : Math.min(allowed, fetchSize)), rows);
        } finally {
            for (Row row : rows) {
                // A join can give more rows for a candidate than were asked for.
                if (allowed > 0 && offset == 0) {
                    ahead.add(row);
                } else {
                    row.close();
                }
                allowed = Math.max(0, allowed - 1);
                offset = Math.max(0, offset - 1);
            }
            transaction.fetched(ahead);
        }
        return !rows.isEmpty();
    }

    @Override
    public void setFetchSize(int rows) {
        fetchSize = rows;
    }

    @Override
    public void close() throws SQLException {
        allowed = 0;
        Row.closeAll(ahead);
        ahead.clear();
    }
}
