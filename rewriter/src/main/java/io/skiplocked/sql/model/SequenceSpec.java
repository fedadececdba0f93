package io.skiplocked.sql.model;

import java.math.BigInteger;
import java.util.OptionalLong;

/** How a sequence counts. */
public final class SequenceSpec {
    public final long start;
    public final long increment;
    public final long min;
    public final long max;
    public final boolean cycles;
    /** How many values a process reserves at a time. */
    public final long cache;

    public SequenceSpec(long start, long increment, long min, long max, boolean cycles, long cache) {
        this.start = start;
        this.increment = increment;
        this.min = min;
        this.max = max;
        this.cycles = cycles;
        this.cache = cache;
    }

    /** The value that is drawn after so many others, or empty if the sequence has run out. */
    public OptionalLong value(long drawn) {
        BigInteger step = BigInteger.valueOf(increment);
        BigInteger first = BigInteger.valueOf(start);
        BigInteger index = BigInteger.valueOf(drawn);
        BigInteger inFirstRun = count(first, step);
        if (index.compareTo(inFirstRun) >= 0) {
            if (!cycles) {
                return OptionalLong.empty();
            }
            first = BigInteger.valueOf(increment > 0 ? min : max);
            index = index.subtract(inFirstRun).mod(count(first, step));
        }
        return OptionalLong.of(first.add(index.multiply(step)).longValueExact());
    }

    private BigInteger count(BigInteger first, BigInteger step) {
        return BigInteger.valueOf(increment > 0 ? max : min)
                .subtract(first)
                .divide(step)
                .add(BigInteger.ONE);
    }
}
