package io.skiplocked.claim;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.skiplocked.connection.Bind;
import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.lock.Holdings;
import io.skiplocked.sql.claim.ClaimStatements;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Lets claims with the same statement and binds share scans, as commits share a flush. A claim
 * only uses a scan that began after it did, so its order stays exact. Where order may slip, the
 * keys left over are dealt out to later claims.
 */
final class SharedScan {
    /** Runs the scan with a row limit, for claims with these due times if they differ. */
    interface Scan {
        Page run(int rows, List<Bind> dueTimes) throws SQLException;
    }

    private static final int MAX_GROUPS = 1000;
    /** Beyond so many claims, a larger share saves less than the wait for it costs. */
    private static final int QUORUM = 6;

    /** So many workers are not waited for, so that the processors have work meanwhile. */
    private static final int LEFT_WORKING = 2;

    private static final long GATHERING_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private static final int MAX_DEPTH = 4096;
    /** A scan that takes longer than this may be stuck, so a claim stops waiting and runs its own. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long UNORDERED_SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final class Groups {
        final Cache<List<?>, SharedScan> scans = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(MAX_GROUPS)
                .build();
    }

    /** One scan, and the claims that wait for it. */
    private static final class Round {
        final List<Execution> members = new ArrayList<>();
        int rows;
        int quorum;
        volatile boolean gathered;
        volatile boolean mayStart;
        volatile boolean done;
        volatile @Nullable Page page;
    }

    /** Keys that a scan found beyond what its own claims needed. */
    private static final class Leftovers {
        final Queue<Key> keys;
        final long scanned;
        final long returns;

        Leftovers(List<Key> keys, long scanned, long returns) {
            this.keys = new ConcurrentLinkedQueue<>(keys);
            this.scanned = scanned;
            this.returns = returns;
        }
    }

    private final Holdings holdings;
    private final Pace pace;
    private final long slackNanos;
    /** Whether the slack was asked for. If not, claims that do not overlap get exact key order. */
    private final boolean slackChosen;

    /** The marker whose time differs among the claims, or 0. */
    private final int dueMarker;

    private boolean scanning;
    private @Nullable Round waiting;
    private volatile @Nullable Leftovers leftovers;
    /** How many more keys than its claims ask for a scan should list. */
    private final AtomicInteger depth = new AtomicInteger();

    private SharedScan(Holdings holdings, Pace pace, long slackNanos, boolean slackChosen, int dueMarker) {
        this.dueMarker = dueMarker;
        this.pace = pace;
        this.holdings = holdings;
        this.slackNanos = slackNanos;
        this.slackChosen = slackChosen;
    }

    static SharedScan of(Execution execution, ClaimStatements claim, Holdings holdings, Pace pace) throws SQLException {
        long chosen = execution.session.options.orderSlack.toNanos();
        long slack = claim.claim.selection.order.isEmpty() ? Math.max(chosen, UNORDERED_SLACK_NANOS) : chosen;
        // With slack, a time bound that moves with the clock is no reason to scan again.
        List<@Nullable Object> binds = new ArrayList<>(execution.binds.identity(slack == 0));
        // Without, claims whose bounds fall in one second can still share the rows that are due for all.
        int marker = slack == 0 ? claim.dueMarker() : 0;
        Timestamp due = marker == 0 ? null : execution.binds.get(marker).timestamp();
        if (due != null) {
            binds.set(marker - 1, due.toInstant().getEpochSecond());
        }
        List<?> key = List.of(claim, binds);
        return execution
                .session
                .peers()
                .shared(Groups.class, peers -> new Groups())
                .scans
                .get(key, unused -> new SharedScan(holdings, pace, slack, chosen > 0, due == null ? 0 : marker));
    }

    /** Takes keys from the last scan, if it is young enough and no row has come back since. */
    @Nullable
    Page deal(int wanted) {
        Leftovers last = leftovers;
        if (last == null
                || System.nanoTime() - last.scanned > slackNanos
                || (!slackChosen && last.returns != holdings.returns())) {
            return null;
        }
        List<Key> keys = Candidates.drain(last.keys::poll, wanted);
        if (keys.isEmpty()) {
            leftovers = null;
            wasTooShort();
        }
        return keys.isEmpty() ? null : new Page(keys, false, last.scanned);
    }

    /** Notes that a claim needed more keys than a scan had listed. */
    void wasTooShort() {
        depth.updateAndGet(keys -> Math.min(MAX_DEPTH, keys * 2 + 8));
    }

    /** The page of the next scan to begin, which this claim runs if it is the first to ask. */
    Page scan(Execution execution, int rows, Scan scan) throws SQLException {
        Round round;
        boolean leads;
        Execution gatherer = null;
        synchronized (this) {
            leads = waiting == null;
            round = waiting == null ? new Round() : waiting;
            round.members.add(execution);
            round.rows = Math.min(Math.max(round.rows, rows), Integer.MAX_VALUE - 2 * MAX_DEPTH) + 1;
            waiting = round;
            if (leads) {
                round.quorum = Math.min(QUORUM, pace.workers() - LEFT_WORKING);
            }
            if (!round.gathered && round.members.size() >= round.quorum) {
                round.gathered = true;
                gatherer = round.mayStart ? round.members.get(0) : null;
            }
            if (!scanning) {
                scanning = true;
                round.mayStart = true;
            }
        }
        if (leads) {
            return lead(round, execution, scan);
        }
        if (gatherer != null) {
            gatherer.wake();
        }
        Page page = execution.pause(2 * PATIENCE_NANOS, () -> round.done) ? round.page : null;
        return page == null ? scan.run(rows, List.of()) : page;
    }

    private Page lead(Round round, Execution execution, Scan scan) throws SQLException {
        try {
            boolean overlapped = !round.mayStart;
            execution.pause(PATIENCE_NANOS, () -> round.mayStart);
            if (!round.gathered && slackNanos == 0 && pace.shouldWaitForSharers()) {
                pace.waitsForSharers.tried(execution.pause(GATHERING_NANOS, () -> round.gathered));
            }
            close(round);
            long returns = holdings.returns();
            Page page = scan.run(round.rows + depth.get(), dueTimes(round));
            // Only its own scan may end a claim short.
            round.page = page.last ? new Page(page.keys, false, page.scanned) : page;
            depth.updateAndGet(keys -> keys - (keys + 15) / 16);
            if (slackNanos > 0 && (slackChosen || overlapped)) {
                leftovers = new Leftovers(page.keys, page.scanned, returns);
            }
            return page;
        } finally {
            finish(round);
        }
    }

    private List<Bind> dueTimes(Round round) throws SQLException {
        List<Bind> times = new ArrayList<>();
        for (Execution member : dueMarker == 0 || round.members.size() == 1 ? List.<Execution>of() : round.members) {
            times.add(member.binds.get(dueMarker));
        }
        times.sort(Comparator.comparing(time -> requireNonNull(time.timestamp())));
        return times;
    }

    private synchronized void close(Round round) {
        if (waiting == round) {
            waiting = null;
        }
    }

    private void finish(Round round) {
        Execution nextLeader = null;
        synchronized (this) {
            close(round);
            round.done = true;
            if (round.mayStart) {
                scanning = waiting != null;
                if (waiting != null) {
                    waiting.mayStart = true;
                    nextLeader = waiting.members.get(0);
                }
            }
        }
        round.members.forEach(Execution::wake);
        if (nextLeader != null) {
            nextLeader.wake();
        }
    }
}
