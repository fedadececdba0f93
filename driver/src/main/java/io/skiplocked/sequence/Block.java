package io.skiplocked.sequence;

import io.skiplocked.connection.Session;
import io.skiplocked.sql.model.SequenceSpec;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Values of a sequence that this process has reserved. A crash loses the rest, as it does on Oracle. */
final class Block {
    /** A block should last about so long. A longer one would save few commits, and put more values out of order. */
    private static final long LIFE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long MOST_GROWN_VALUES = 1000;

    /** Nearer to the limit than this, values that lie unused in one process would be missed in another. */
    private static final long PLENTY = 1_000_000;

    final SequenceSpec spec;
    final long size;
    /** How many values of the sequence are drawn once this block is. */
    final long end;

    /** The session that may yet roll the reservation back. No other may use the block meanwhile. */
    volatile @Nullable Session uncommittedIn;

    private final AtomicLong next;

    /** The block that follows so many drawn values. It has the wanted size if the sequence allows that, or else one cache. */
    Block(SequenceSpec spec, long drawn, long wanted) {
        boolean grows = wanted > spec.cache
                && spec.cache > 1
                && !spec.cycles
                && spec.value(drawn + PLENTY).isPresent();
        this.spec = spec;
        this.size = grows ? wanted : spec.cache;
        this.end = drawn + size;
        this.next = new AtomicLong(drawn);
    }

    /** The index of the next value, or -1 if the block is used up. */
    long take() {
        long index = next.getAndIncrement();
        return index < end ? index : -1;
    }

    /** The size wanted of the next block, if this one lasted so long. */
    long sizeOfNext(long lastedNanos) {
        return (long) Math.min(MOST_GROWN_VALUES, size * Math.min(2, LIFE_NANOS / (lastedNanos + 1.0)));
    }
}
