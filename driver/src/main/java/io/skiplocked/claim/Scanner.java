package io.skiplocked.claim;

import io.skiplocked.connection.Bind;
import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Session;
import io.skiplocked.database.Database;
import io.skiplocked.lock.Locker;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a claim's scan, or gets its result from another claim that runs the same one. */
final class Scanner {
    private static final int SPARE = 2;
    private static final int GROWTH = 4;

    private final Execution execution;
    private final ClaimStatements claim;
    private final Locker first;
    private final boolean exact;
    private final Pace pace;
    private final boolean scansOnce;
    private @Nullable SharedScan shared;
    private final int excluded;
    private int size;

    /** A claim that a second scan could mislead lists all of its candidates at once. */
    Scanner(Execution execution, ClaimStatements claim, Locker first, Pace pace, boolean scansOnce, int excluded) {
        this.pace = pace;
        this.excluded = excluded;
        this.execution = execution;
        this.claim = claim;
        this.first = first;
        this.exact = !claim.claim.selection.order.isEmpty() && execution.session.options.orderSlack.isZero();
        this.scansOnce = scansOnce;
    }

    /** Candidates left from an earlier scan, which the claim may try before it scans. */
    @Nullable
    Page readAhead(int wanted) throws SQLException {
        return size == 0 && !exact && mayShare() ? shared().deal(wanted) : null;
    }

    /** Each page starts from the head of the queue again, since rows move while a claim runs. */
    Page next(int wanted) throws SQLException {
        boolean isFirst = size == 0;
        long least = isFirst ? reach(wanted) : Math.max((long) size * GROWTH, wanted);
        size = (int) (scansOnce ? Amount.UNLIMITED : Math.min(least, Amount.UNLIMITED));
        if (isFirst && mayShare()) {
            boolean alone = exact && Shortcut.scansAlone(execution.session, pace);
            Page page = alone ? scan(size, List.of()) : shared().scan(execution, size, this::scan);
            // Rows are sorted by the last page, which must therefore reach as far as this one.
            size = Math.max(size, page.keys.size());
            return withoutHeld(page);
        }
        if (shared != null) {
            shared.wasTooShort();
        }
        return scan(size, List.of());
    }

    /** A later page lists them again. Where none follows, or some may be the claim's own, they must stay. */
    private Page withoutHeld(Page page) {
        return page.last || execution.session.transaction.hasSomethingToLose()
                ? page
                : page.without(key -> first.holdings.isTaken(key.part(first.table), page.scanned));
    }

    /** How many of the first eligible rows probably include so many free ones. */
    long reach(int wanted) {
        return (long) wanted + first.holdings.size() + excluded + SPARE;
    }

    /** Whether the claim's order may not slip at all. */
    boolean isExact() {
        return exact;
    }

    private Page scan(int rows, List<Bind> dueTimes) throws SQLException {
        long start = System.nanoTime();
        Page page = execution.session.current(on -> {
            if (dueTimes.isEmpty()) {
                List<Key> keys = execution.keys(on, claim.scan(), List.of(rows), claim.keyWidth());
                return new Page(keys, keys.size() < rows, start);
            }
            // The list ends before the first row that is due for only some of the claims.
            List<Key> keys = new ArrayList<>();
            int shared = execution
                    .list(
                            on,
                            claim.scanForAll(),
                            List.of(rows, dueTimes.get(0), dueTimes.get(dueTimes.size() - 1)),
                            row -> keys.add(Key.read(row, 1, claim.keyWidth()))
                                    && row.getInt(claim.keyWidth() + 1) == 1)
                    .indexOf(false);
            return shared < 0
                    ? new Page(keys, keys.size() < rows, start)
                    : new Page(keys.subList(0, shared), false, start);
        });
        pace.scanned(System.nanoTime() - start);
        for (TableStatements table : claim.tables) {
            requireKeys(table, page.keys);
        }
        return page;
    }

    /** A row that cannot be found again by its key would look held for ever. */
    private void requireKeys(TableStatements table, List<Key> keys) throws SQLException {
        for (Key key : table.table.optional ? List.<Key>of() : keys) {
            if (key.part(table).hasNull()) {
                throw Refusal.of(
                        "a row of " + table.table.info.name
                                + " has a key that is NULL, or a TIMESTAMP in an hour that the session's time zone repeats",
                        "Give it a key, or give the session a fixed time zone such as +00:00");
            }
        }
    }

    private boolean mayShare() throws SQLException {
        Session session = execution.session;
        return !scansOnce
                && claim.claim.is(Claim.Trait.SHAREABLE)
                && claim.claim.locking.onConflict == Locking.OnConflict.SKIP
                && claim.claim.locking.strength.compareTo(Locking.Strength.SHARE) > 0
                && excluded == 0
                && !session.transaction.hasWritten()
                && session.sight() != Database.Sight.SNAPSHOT;
    }

    private SharedScan shared() throws SQLException {
        if (shared == null) {
            shared = SharedScan.of(execution, claim, first.holdings, pace);
        }
        return shared;
    }
}
