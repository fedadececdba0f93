package io.skiplocked.claim;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Transaction;
import io.skiplocked.lock.Attempt;
import io.skiplocked.lock.Holdings;
import io.skiplocked.lock.Locker;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import java.util.ArrayList;
import java.util.List;

/** Chooses the keys of each try, so that the claims of one JVM do not collide. */
final class Chooser {
    private static final int WIDENING = 4;
    /** So many rows that were lately held outside are tried in turn; an unordered claim puts off the rest. */
    private static final int OUTSIDERS_IN_TURN = 4;

    private final Transaction transaction;
    private final TableStatements table;
    private final Holdings holdings;
    private final Candidates candidates;
    private final boolean exclusive;
    private final boolean ordered;
    private final boolean exact;
    /** Equal for claims of which one can have a row only if the other could. */
    private final Object filter;

    /** The first table's parts of the keys that the last choice reserved. */
    private final List<Key> reserved = new ArrayList<>();
    /** Whether claims of this JVM are thought to hold all keys of the last choice. */
    private boolean doubtful;
    /** How many keys beyond those needed go into a try. It grows while other processes hold the head. */
    private int spare;

    private int outsiders;
    private int missed;

    Chooser(
            Execution execution,
            ClaimStatements claim,
            Locker first,
            Candidates candidates,
            boolean exclusive,
            boolean exact) {
        this.transaction = execution.session.transaction;
        this.table = first.table;
        this.holdings = first.holdings;
        this.candidates = candidates;
        this.exclusive = exclusive;
        this.ordered = !claim.claim.selection.order.isEmpty();
        this.exact = exact;
        this.filter = claim.tables.size() == 1 ? List.of(claim, execution.binds.identity(false)) : new Object();
        this.spare = Math.min(2 * holdings.heldElsewhere(), ClaimStatements.MAX_KEYS);
    }

    int spare() {
        return spare;
    }

    /** A claim reserves only keys that it is sure to try, so doubtful ones make a try of their own. */
    List<Key> choose(int needed) {
        List<Key> keys = new ArrayList<>();
        reserved.clear();
        doubtful = false;
        while (keys.size() < ClaimStatements.MAX_KEYS && (doubtful || keys.size() < needed + spare)) {
            Key key = candidates.poll();
            if (key == null) {
                break;
            }
            Key part = key.part(table);
            Holdings.State state = state(part);
            if (state == Holdings.State.HELD || isOneOutsiderTooMany(part)) {
                candidates.putOff(key);
            } else if (!keys.isEmpty() && doubtful != (state == Holdings.State.DOUBTFUL)) {
                candidates.unread(List.of(key), false);
                break;
            } else if (state == Holdings.State.DOUBTFUL || keys.size() >= needed || reserve(part)) {
                doubtful = state == Holdings.State.DOUBTFUL;
                keys.add(key);
            } else {
                // Another claim has just reserved it, and the next look tells what for.
                candidates.unread(List.of(key), false);
            }
        }
        return keys;
    }

    private Holdings.State state(Key key) {
        return exclusive
                ? holdings.state(key, transaction, candidates.scanned(), exact ? filter : null)
                : Holdings.State.FREE;
    }

    private boolean isOneOutsiderTooMany(Key key) {
        return !ordered && holdings.wasHeldOutside(key) && ++outsiders > OUTSIDERS_IN_TURN;
    }

    private boolean reserve(Key key) {
        if (!exclusive || holdings.has(key, transaction)) {
            return true;
        }
        return holdings.reserve(key, transaction, candidates.scanned(), filter) && reserved.add(key);
    }

    /** Learns what came of the last choice. */
    void tried(Attempt attempt, int needed) {
        attempt.rows.forEach(row -> reserved.remove(row.key().part(table)));
        abandon();
        if (doubtful) {
            attempt.missed.forEach(key -> holdings.stillHeld(key.part(table)));
        } else if (!attempt.missed.isEmpty()) {
            missed += attempt.missed.size();
            spare = attempt.rows.size() < needed
                    ? Math.min(spare * WIDENING + WIDENING, ClaimStatements.MAX_KEYS)
                    : spare;
        }
    }

    /** Drops what is left of the last choice's reservations. */
    void abandon() {
        reserved.forEach(key -> holdings.missed(key, transaction));
        reserved.clear();
    }

    /** Lets later claims know how many rows this fetch tried in vain. */
    void fetched() {
        holdings.missedInAll(missed);
        missed = 0;
    }
}
