package io.skiplocked.claim;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.skiplocked.connection.Peers;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.WalkStatements;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What one claim statement has cost lately, which decides the quickest way to run it. Every way
 * gives the same rows, so races between claims that note their times do no harm.
 */
final class Pace {

    /** A queue counts as busy after so many claims in a row got all that they asked for. */
    private static final int BUSY_STREAK = 4;

    /** A worker that is no longer seen counts for so many more fetches. */
    private static final int FETCHES_A_WORKER = 16;

    private static final long DISTANT_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
    private static final long UNKNOWN = TimeUnit.HOURS.toNanos(1);

    private static final class ByStatement {
        final Cache<ClaimStatements, Pace> paces =
                Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
    }

    final Backoff waitsForSharers = new Backoff();
    final Backoff triesWalk = new Backoff();

    /** The statement's first walk whose plan is safe, if it has one and the plans have been read. */
    volatile @Nullable WalkStatements safeWalk;

    volatile boolean hasReadPlans;

    private final AtomicLong streak = new AtomicLong();
    /** Load only ever adds time, so the quickest statement shows the round trip, and the quickest of late the scan. */
    private volatile long roundTrip = UNKNOWN;

    private volatile long scan = UNKNOWN;

    private volatile long quickLock = UNKNOWN;
    private volatile long usualLock;

    private final AtomicInteger running = new AtomicInteger();

    /** In units of {@link #FETCHES_A_WORKER} to a worker. */
    private volatile int workersLately;

    static Pace of(Peers peers, ClaimStatements claim) {
        return peers.shared(ByStatement.class, unused -> new ByStatement())
                .paces
                .get(claim, unused -> new Pace());
    }

    void scanned(long nanos) {
        scan = quickestOfLate(scan, nanos);
        roundTrip = Math.min(roundTrip, nanos);
    }

    void locked(long nanos) {
        quickLock = quickestOfLate(quickLock, nanos);
        usualLock = (7 * usualLock + nanos) / 8;
        roundTrip = Math.min(roundTrip, nanos);
    }

    private static long quickestOfLate(long last, long nanos) {
        return Math.min(nanos, last + last / 32);
    }

    /** Notes the start of a fetch, at which so many transactions of this JVM hold rows. */
    void fetching(int holders) {
        workersLately = Math.max((running.incrementAndGet() + holders) * FETCHES_A_WORKER, workersLately - 1);
    }

    /**
     * About how many workers this JVM has: those that look for rows, and those that hold some. The count
     * falls slowly, since workers between two jobs are not seen, and claims that go different ways hinder each other.
     */
    int workers() {
        return (workersLately + FETCHES_A_WORKER - 1) / FETCHES_A_WORKER;
    }

    void fetched(boolean full) {
        running.decrementAndGet();
        streak.updateAndGet(claims -> full ? claims + 1 : 0);
    }

    boolean isBusy() {
        return streak.get() >= BUSY_STREAK;
    }

    /** Whether the queue is busy, and a scan costs little more than its round trip. */
    boolean findsRowsAtOnce() {
        return isBusy() && scan < 2 * roundTrip + DISTANT_NANOS;
    }

    /** Whether the network costs more than the server's work, so that waiting to share a scan is a loss. */
    boolean isDistant() {
        return roundTrip > DISTANT_NANOS;
    }

    /**
     * Where statements queue for a processor, a short wait for others to share a scan leaves none idle,
     * and saves work. Row locks show that, since a scan that all claims wait for has the processors to itself.
     */
    boolean shouldWaitForSharers() {
        return waitsForSharers.mayTry() && findsRowsAtOnce() && usualLock > 2 * quickLock;
    }
}
