package io.skiplocked.claim;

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
    private static final int WIDENING = 4;
    /** So many rows that were lately held outside are tried in turn; an unordered claim puts off the rest. */
    private static final int OUTSIDERS_IN_TURN = 4;

    private final Execution execution;
    private final Transaction transaction;
    private final ClaimStatements claim;
    private final Taker taker;
    private final Holdings holdings;
    private final Candidates candidates;
    private final Conflicts conflicts;
    private final boolean exclusive;
    /** If so, only the server may pass over a row that another claim has reserved but not yet got. */
    private final boolean exactOrder;
    /** How many keys beyond those needed go into a try. It grows while other processes hold the head. */
    private int spare;

    private int outsiders;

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
        this.exactOrder = !claim.claim.selection.order.isEmpty() && execution.session.options.orderSlack.isZero();
        // A row whose key changes with its values would come up again in a second scan.
        boolean keysMove = !fetchesOnce && !claim.tables.stream().allMatch(TableStatements::hasStableKey);
        this.candidates = new Candidates(
                new Scanner(
                        execution,
                        claim,
                        holdings,
                        keysMove || claim.claim.is(Claim.Trait.PICKS_FIRST),
                        excluded.size()),
                excluded);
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
        Object page = null;
        boolean outOfTurn = false;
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
        if (outOfTurn) {
            candidates.sort(rows);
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

    private void takeFree(int needed, boolean lastResort, List<Row> rows) throws SQLException {
        List<Key> reserved = new ArrayList<>();
        List<Key> keys = lastResort ? candidates.takePutOff(ClaimStatements.MAX_KEYS) : choose(needed, reserved);
        if (keys.isEmpty()) {
            return;
        }
        Attempt attempt;
        try {
            attempt = taker.take(keys, needed);
        } catch (SQLException e) {
            candidates.unread(keys, lastResort);
            reserved.forEach(key -> holdings.missed(key, transaction));
            throw e;
        }
        candidates.unread(keys.subList(attempt.tried, keys.size()), lastResort);
        Locker.without(reserved, keep(attempt.rows, rows)).forEach(key -> holdings.missed(key, transaction));
        if (attempt.rows.size() < needed) {
            spare = Math.min(spare * WIDENING + WIDENING, ClaimStatements.MAX_KEYS);
        }
    }

    /** The next keys to try. Claims of this JVM reserve different ones, so they do not collide. */
    private List<Key> choose(int needed, List<Key> reserved) {
        List<Key> keys = new ArrayList<>();
        int promising = 0;
        while (promising < needed + spare && keys.size() < ClaimStatements.MAX_KEYS) {
            Key key = candidates.poll();
            if (key == null) {
                break;
            }
            Key part = key.part(taker.first().table);
            boolean reserves = exclusive && promising < needed && !holdings.has(part, transaction);
            if (claim.claim.selection.order.isEmpty()
                    && holdings.wasHeldOutside(part)
                    && ++outsiders > OUTSIDERS_IN_TURN) {
                candidates.putOff(key);
                continue;
            }
            Holdings.State state =
                    reserves ? holdings.reserve(part, transaction, candidates.scanned()) : Holdings.State.FREE;
            if (state == Holdings.State.JUST_TAKEN || (state == Holdings.State.RESERVED && !exactOrder)) {
                candidates.putOff(key);
                continue;
            }
            keys.add(key);
            if (state == Holdings.State.FREE) {
                promising++;
                reserved.addAll(reserves ? List.of(part) : List.of());
            }
        }
        return keys;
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
