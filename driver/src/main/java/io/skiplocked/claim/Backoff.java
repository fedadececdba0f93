package io.skiplocked.claim;

import java.util.concurrent.atomic.AtomicInteger;

/** Sits out twice as many turns after each failure in a row. Races between its users only shift a turn. */
final class Backoff {
    private static final int MOST_TURNS = 64;

    private final AtomicInteger turnsLeft = new AtomicInteger();
    private volatile int nextTurns;

    /** Uses up a turn, and returns whether to try in it. */
    boolean mayTry() {
        return turnsLeft.get() == 0 || turnsLeft.getAndUpdate(turns -> Math.max(0, turns - 1)) == 0;
    }

    void tried(boolean succeeded) {
        int turns = succeeded ? 0 : nextTurns;
        turnsLeft.set(turns);
        nextTurns = succeeded ? 0 : Math.min(2 * turns + 1, MOST_TURNS);
    }
}
