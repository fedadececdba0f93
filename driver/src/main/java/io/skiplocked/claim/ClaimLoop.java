package io.skiplocked.claim;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Transaction;
import io.skiplocked.database.Database;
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
    private static final int WIDENING = 4;
    /** So few workers in one JVM seldom share a scan. */
    private static final int FEW = 2;

    /** Behind a gate, a shared list goes stale as other processes work. It pays only when each scan would pass over more rows than this. */
    private static final int CROWD = 40;
    /** So many rows that were lately held outside are tried in turn; an unordered claim puts off the rest. */
    private static final int OUTSIDERS_IN_TURN = 4;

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

    /** How many keys beyond those needed go into a try. It grows while other processes hold the head. */
    private int spare;

    private int outsiders;
    private int missed;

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
        this.spare = Math.min(2 * holdings.heldElsewhere(), ClaimStatements.MAX_KEYS);
        // A row whose key changes with its values would come up again in a second scan.
        boolean keysMove = !fetchesOnce && !claim.tables.stream().allMatch(TableStatements::hasStableKey);
        this.pace = Pace.of(execution.session.peers(), claim);
        this.scanner = new Scanner(
                execution, claim, holdings, pace, keysMove || claim.claim.is(Claim.Trait.PICKS_FIRST), excluded.size());
        this.candidates = new Candidates(scanner, excluded);
        this.mayTakeHead =
                exclusive && fetchesOnce && excluded.isEmpty() && execution.session.options.orderSlack.isZero();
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
        pace.fetching();
        try {
            if (first && takesHead(wanted)) {
                Attempt head = taker.first().takeHead(wanted, scanner.reach(wanted + spare), pace::scanned);
                keep(head.rows, rows).forEach(candidates::exclude);
                head.missed.forEach(candidates::exclude);
            }
            if (rows.size() < wanted) {
                search(wanted, rows);
            }
        } finally {
            pace.fetched(rows.size() >= wanted);
        }
        execution
                .session
                .peers()
                .endpoint
                .counters
                .fetched(
                        rows.size(),
                        Math.max(0, candidates.seen() - seen - rows.size()),
                        first,
                        System.nanoTime() - start);
    }

    private void search(int wanted, List<Row> rows) throws SQLException {
        Object page = null;
        boolean outOfTurn = false;
        missed = 0;
        while (rows.size() < wanted && candidates.refill(wanted - rows.size() + spare)) {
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
        holdings.missedInAll(missed);
        if (outOfTurn) {
            candidates.sort(rows);
        }
    }

    /**
     * Whether a statement that both scans and takes is the quicker way. It is more
     * work for the server than a share of a scan, so it pays when few would share, or the server is far away.
     */
    private boolean takesHead(int wanted) throws SQLException {
        return mayTakeHead
                && wanted > 0
                && pace.findsRowsAtOnce()
                && taker.first().canTakeHead(wanted)
                && execution.session.sight() == Database.Sight.NEWEST
                && (pace.isDistant() || fewWouldShare());
    }

    private boolean fewWouldShare() {
        return pace.running() + holdings.holders() <= (taker.first().hasGate() ? CROWD : FEW);
    }

    /** The keys of one try. */
    private static final class Choice {
        final List<Key> keys = new ArrayList<>();
        /** The first table's parts of the keys that were reserved. */
        final List<Key> reserved = new ArrayList<>();
        /** Whether claims of this JVM are thought to hold them all. */
        boolean doubtful;
    }

    private void takeFree(int needed, boolean lastResort, List<Row> rows) throws SQLException {
        Choice choice = lastResort ? new Choice() : choose(needed);
        List<Key> keys = lastResort ? candidates.takePutOff(ClaimStatements.MAX_KEYS) : choice.keys;
        if (keys.isEmpty()) {
            return;
        }
        Attempt attempt;
        try {
            long start = System.nanoTime();
            attempt = taker.take(keys, needed);
            if (!attempt.rows.isEmpty()) {
                pace.locked(System.nanoTime() - start);
            }
        } catch (SQLException e) {
            candidates.unread(keys, lastResort);
            choice.reserved.forEach(key -> holdings.missed(key, transaction));
            throw e;
        }
        candidates.unread(keys.subList(attempt.tried, keys.size()), lastResort);
        Locker.without(choice.reserved, keep(attempt.rows, rows)).forEach(key -> holdings.missed(key, transaction));
        if (choice.doubtful) {
            attempt.missed.forEach(key -> holdings.stillHeld(key.part(taker.first().table)));
        } else if (!lastResort && !attempt.missed.isEmpty()) {
            missed += attempt.missed.size();
            spare = attempt.rows.size() < needed
                    ? Math.min(spare * WIDENING + WIDENING, ClaimStatements.MAX_KEYS)
                    : spare;
        }
    }

    /**
     * The next keys to try. Claims of this JVM reserve different ones, so they do not collide. A
     * claim reserves only keys that it is sure to try, so doubtful ones make a try of their own.
     */
    private Choice choose(int needed) {
        Choice choice = new Choice();
        List<Key> keys = choice.keys;
        while (keys.size()
                < (choice.doubtful ? ClaimStatements.MAX_KEYS : Math.min(needed + spare, ClaimStatements.MAX_KEYS))) {
            Key key = candidates.poll();
            if (key == null) {
                break;
            }
            Key part = key.part(taker.first().table);
            Holdings.State state =
                    exclusive ? holdings.state(part, transaction, candidates.scanned()) : Holdings.State.FREE;
            if (state == Holdings.State.HELD || isOneOutsiderTooMany(part)) {
                candidates.putOff(key);
            } else if (!keys.isEmpty() && choice.doubtful != (state == Holdings.State.DOUBTFUL)) {
                candidates.unread(List.of(key), false);
                break;
            } else if (state == Holdings.State.DOUBTFUL) {
                choice.doubtful = true;
                keys.add(key);
            } else if (!exclusive || keys.size() >= needed || holdings.has(part, transaction)) {
                keys.add(key);
            } else if (holdings.reserve(part, transaction, candidates.scanned())) {
                choice.reserved.add(part);
                keys.add(key);
            } else {
                candidates.putOff(key);
            }
        }
        return choice;
    }

    private boolean isOneOutsiderTooMany(Key key) {
        return claim.claim.selection.order.isEmpty() && holdings.wasHeldOutside(key) && ++outsiders > OUTSIDERS_IN_TURN;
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

    /** Adds rows to the result, and returns their keys in the first table. */
    private List<Key> keep(List<Row> taken, List<Row> rows) {
        List<Key> keys = new ArrayList<>(taken.size());
        for (Row row : taken) {
            Key key = row.key().part(taker.first().table);
            keys.add(key);
            rows.add(row);
            if (exclusive) {
                holdings.taken(key, transaction);
            }
        }
        return keys;
    }
}
