package io.skiplocked.claim;

import io.skiplocked.connection.Counters;
import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Transaction;
import io.skiplocked.lock.Attempt;
import io.skiplocked.lock.Holdings;
import io.skiplocked.lock.Locker;
import io.skiplocked.lock.Lockers;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Locking;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The one loop that every claim runs: take candidates in order until there are enough rows or no more. */
final class ClaimLoop {
    private final Execution execution;
    private final Transaction transaction;
    private final ClaimStatements claim;
    private final Taker taker;
    private final Holdings holdings;
    private final Pace pace;
    private final Scanner scanner;
    private final Candidates candidates;
    private final boolean mayTakeHead;
    private final Conflicts conflicts;
    private final boolean exclusive;

    private final Chooser chooser;

    /** The excluded keys are never candidates. */
    ClaimLoop(Execution execution, ClaimStatements claim, boolean fetchesOnce, Set<Key> excluded) throws SQLException {
        this.execution = execution;
        this.transaction = execution.session.transaction;
        this.claim = claim;
        this.taker = new Taker(execution, claim);
        this.holdings = taker.first().holdings;
        this.conflicts = new Conflicts(execution, claim, taker);
        this.exclusive = claim.claim.locking.strength != Locking.Strength.NONE
                && !Lockers.isShared(claim, execution.session.database().target);

        // A row whose key changes with its values would come up again in a second scan.
        boolean keysMove = !fetchesOnce && !claim.tables.stream().allMatch(TableStatements::hasStableKey);
        this.pace = Pace.of(execution.session.peers(), claim);
        this.scanner = new Scanner(
                execution,
                claim,
                taker.first(),
                pace,
                keysMove || claim.claim.is(Claim.Trait.PICKS_FIRST),
                excluded.size());
        this.candidates = new Candidates(scanner, excluded);
        this.chooser = new Chooser(execution, claim, taker.first(), candidates, exclusive, scanner.isExact());
        this.mayTakeHead = exclusive && fetchesOnce && excluded.isEmpty();
    }

    boolean hasScanned() {
        return candidates.hasScanned();
    }

    /** Drops the keys that the last scan did not find, if it saw every eligible row. */
    void forgetIneligible(Set<Key> keys) {
        candidates.retainListed(keys);
    }

    boolean isEligible(Key key) throws SQLException {
        return !taker.eligible(List.of(key)).isEmpty();
    }

    /** Runs the claim's summary without the rows that are held. */
    List<Row> summarize() throws SQLException {
        List<Key> held = new ArrayList<>();
        while (candidates.refill(ClaimStatements.MAX_KEYS)) {
            List<Key> keys = candidates.poll(ClaimStatements.MAX_KEYS);
            held.addAll(Locker.without(keys, taker.readable(keys)));
        }
        return taker.readUnlocked(claim.summary(ClaimStatements.padded(held.size())), Key.arguments(0, held), 0);
    }

    boolean isExhausted() {
        return candidates.isExhausted();
    }

    /** Locks so many more rows, or all that are left. If it fails, the list has what was locked so far. */
    void fetch(int wanted, List<Row> rows) throws SQLException {
        long start = System.nanoTime();
        boolean first = !candidates.hasScanned();
        int seen = candidates.seen();
        pace.fetching(holdings.holders());
        try {
            if (first && mayTakeHead && wanted > 0 && wanted <= ClaimStatements.MAX_KEYS) {
                takeAtOnce(wanted, rows);
            } else if (wanted > 0) {
                search(wanted, rows);
            }
        } finally {
            pace.fetched(rows.size() >= wanted);
        }
        Counters counters = execution.session.peers().endpoint.counters;
        counters.fetched(
                rows.size(), Math.max(0, candidates.seen() - seen - rows.size()), first, System.nanoTime() - start);
    }

    private void takeAtOnce(int wanted, List<Row> rows) throws SQLException {
        IndexWalk walk = scanner.isExact() && Shortcut.walks(execution.session, claim, taker.first(), pace, wanted)
                ? new IndexWalk(execution, claim, pace)
                : null;
        if (walk != null) {
            keepUnscanned(walk.take(wanted), rows);
            if (rows.size() == wanted) {
                return;
            }
        }
        if (rows.isEmpty() && Shortcut.takesHead(execution.session, taker.first(), pace, wanted)) {
            Attempt head = taker.first().takeHead(wanted, scanner.reach(wanted + chooser.spare()), pace::scanned);
            keepUnscanned(head.rows, rows);
            head.missed.forEach(candidates::exclude);
        }
        if (rows.size() < wanted) {
            search(wanted, rows);
        }
        if (walk != null && rows.size() == wanted) {
            walk.pin(Row.keys(rows));
        }
    }

    private void search(int wanted, List<Row> rows) throws SQLException {
        Object page = null;
        boolean outOfTurn = false;
        while (rows.size() < wanted && candidates.refill(wanted - rows.size() + chooser.spare())) {
            execution.check();
            int needed = Math.min(wanted - rows.size(), ClaimStatements.MAX_KEYS);
            boolean lastResort = candidates.isAtLastResort();
            outOfTurn |= !rows.isEmpty() && (lastResort || page != candidates.page());
            page = candidates.page();
            if (claim.claim.locking.onConflict == Locking.OnConflict.SKIP) {
                takeFree(needed, lastResort, rows);
            } else {
                takeEvery(needed, rows);
            }
        }
        chooser.fetched();
        if (outOfTurn) {
            candidates.sort(rows);
        }
    }

    private void takeFree(int needed, boolean lastResort, List<Row> rows) throws SQLException {
        List<Key> keys = lastResort ? candidates.takePutOff(ClaimStatements.MAX_KEYS) : chooser.choose(needed);
        if (keys.isEmpty()) {
            return;
        }
        long start = System.nanoTime();
        Attempt attempt;
        try {
            attempt = taker.take(keys, needed);
        } catch (SQLException e) {
            candidates.unread(keys, lastResort);
            chooser.abandon();
            throw e;
        }
        if (!attempt.rows.isEmpty()) {
            pace.locked(System.nanoTime() - start);
        }
        candidates.unread(keys.subList(attempt.tried, keys.size()), lastResort);
        keep(attempt.rows, rows);
        if (!lastResort) {
            chooser.tried(attempt, needed);
        }
    }

    private void takeEvery(int needed, List<Row> rows) throws SQLException {
        List<Key> keys = candidates.poll(needed);
        try {
            keep(conflicts.takeEvery(keys), rows);
        } catch (SQLException e) {
            candidates.unread(keys, false);
            throw e;
        }
    }

    private void keepUnscanned(List<Row> taken, List<Row> rows) {
        keep(taken, rows);
        taken.forEach(row -> candidates.exclude(row.key()));
    }

    private void keep(List<Row> taken, List<Row> rows) {
        rows.addAll(taken);
        for (Row row : exclusive ? taken : List.<Row>of()) {
            holdings.taken(row.key().part(taker.first().table), transaction);
        }
    }
}
