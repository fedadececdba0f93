package io.skiplocked.connection;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Knows whether the application may have a result open. On SQLite that pins a snapshot, in which a
 * finished job still looks ready, so in doubt the answer is yes.
 */
public final class OpenResults {
    /** One place where a result can be open, such as a statement. */
    public final class Mark {
        private final AtomicBoolean set = new AtomicBoolean();

        public boolean isSet() {
            return set.get();
        }

        public void set(boolean open) {
            if (set.compareAndSet(!open, open)) {
                marks.addAndGet(open ? 1 : -1);
            }
        }
    }

    private final AtomicInteger marks = new AtomicInteger();
    private final Mark unseen = new Mark();

    public Mark newMark() {
        return new Mark();
    }

    /** From now on there may always be one. */
    public void loseTrack() {
        unseen.set(true);
    }

    boolean areAllClosed() {
        return marks.get() == 0;
    }
}
