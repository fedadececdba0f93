package io.skiplocked.sequence;

import io.skiplocked.sql.model.SequenceSpec;
import java.util.concurrent.atomic.AtomicLong;

/** Values of a sequence that this process has reserved. A crash loses the rest, as it does on Oracle. */
final class Block {
    final SequenceSpec spec;
    /** How many values of the sequence are drawn once this block is. */
    final long end;

    private final AtomicLong next;

    Block(SequenceSpec spec, long end) {
        this.spec = spec;
        this.end = end;
        this.next = new AtomicLong(end - spec.cache);
    }

    /** The index of the next value, or -1 if the block is used up. */
    long take() {
        long index = next.getAndIncrement();
        return index < end ? index : -1;
    }
}
