package io.skiplocked.connection;

import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** What one endpoint's claims have done. */
public final class Counters {
    public final LongAdder claims = new LongAdder();
    public final LongAdder rows = new LongAdder();
    public final LongAdder skips = new LongAdder();
    public final LongAdder emptyPolls = new LongAdder();
    public final LongAdder nanos = new LongAdder();
    public final LongAccumulator longestNanos = new LongAccumulator(Math::max, 0);
    public final LongAdder lostLeases = new LongAdder();

    /** Notes one run of the claim loop. */
    public void fetched(int taken, int skipped, boolean first, long elapsedNanos) {
        claims.add(first ? 1 : 0);
        emptyPolls.add(first && taken == 0 ? 1 : 0);
        rows.add(taken);
        skips.add(skipped);
        nanos.add(elapsedNanos);
        longestNanos.accumulate(elapsedNanos);
    }
}
