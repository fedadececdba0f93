package io.skiplocked.sequence;

import io.skiplocked.sql.model.SequenceSpec;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Values of a sequence that this process has reserved. A crash loses the rest, as it does on Oracle. */
final class Block {
    /** A block should last about so long. A longer one would save few commits, and put more values out of order. */
    private static final long LIFE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long MOST_GROWN_VALUES = 1000;

    /** Nearer to the limit than this, values that lie unused in one process would be missed in another. */
    private static final long PLENTY = 1_000_000;

    final SequenceSpec spec;
    /** How many values of the sequence are drawn once this block is. */
    final long end;

    private final long caches;
    private final long reserved = System.nanoTime();
    private final AtomicLong next;

    Block(SequenceSpec spec, long caches, long end) {
        this.spec = spec;
        this.caches = caches;
        this.end = end;
        this.next = new AtomicLong(end - caches * spec.cache);
    }

    /** The index of the next value, or -1 if the block is used up. */
    long take() {
        long index = next.getAndIncrement();
        return index < end ? index : -1;
    }

    long age() {
        return System.nanoTime() - reserved;
    }

    /** How many times the sequence's cache the next block should hold, if this one lasted so long. */
    long cachesOfNext(long lastedNanos) {
        if (spec.cache == 1 || spec.cycles || spec.value(end + PLENTY).isEmpty()) {
            return 1;
        }
        long most = Math.min(2 * caches, MOST_GROWN_VALUES / spec.cache);
        return Math.max(1, Math.min(most, caches * LIFE_NANOS / (lastedNanos + 1)));
    }
}
