package io.skiplocked.lock;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.skiplocked.connection.Hold;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Peers;
import io.skiplocked.connection.Transaction;
import io.skiplocked.sql.model.TableInfo;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of one table this JVM's claims hold, so that its other claims need not ask the server.
 * It is only a hint: a server can end a transaction without the holder knowing yet.
 */
public final class Holdings {
    /** What is known about a row. */
    public enum State {
        /** No other claim of this JVM has it. */
        FREE,
        /** Another claim had it an instant ago, has just finished it, or is about to try it with the same filter. */
        HELD,
        /** The server should be asked: another claim took it some time ago, or is about to try it with another filter. */
        DOUBTFUL
    }

    private static final long INSTANT_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    /** With more holders than an instant has milliseconds, each takes longer, and asking after all of them would swamp the server. */
    private static final long NANOS_A_HOLDER = TimeUnit.MILLISECONDS.toNanos(1);

    private static final long QUICK_JOB_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    /** Among many workers few jobs run without queueing for a processor, so a quick one must count for long. */
    private static final int JOBS_REMEMBERED = 512;

    private static final int MAX_REMEMBERED = 1000;
    private static final int MAX_OUTSIDE = 10_000;
    private static final Object GRANTED = new Object();

    private enum Stage {
        TRYING,
        HOLDING,
        RELEASED
    }

    /** The rows that one span of a transaction has of this table. */
    private final class Holder implements Hold {
        final Transaction transaction;
        /** For each key, {@link #GRANTED}, or the filter that it must pass if the server has yet to grant it. */
        final Map<Key, Object> keys = new ConcurrentHashMap<>();
        /** When the transaction was last known to be alive, or when it finished. */
        volatile long active = System.nanoTime();

        final long began = active;

        volatile boolean finished;

        /** Another thread may release the rows at any time, as {@code abort} does. */
        private final AtomicReference<Stage> stage = new AtomicReference<>(Stage.TRYING);

        Holder(Transaction transaction) {
            this.transaction = transaction;
            open.incrementAndGet();
        }

        void granted() {
            if (stage.compareAndSet(Stage.TRYING, Stage.HOLDING)) {
                holding.incrementAndGet();
            }
        }

        @Override
        public void release(boolean committed) {
            held.addAndGet(-keys.size());
            open.decrementAndGet();
            holding.addAndGet(stage.getAndSet(Stage.RELEASED) == Stage.HOLDING ? -1 : 0);
            if (!keys.isEmpty()) {
                quickestJob = Math.min(System.nanoTime() - began, quickestJob + quickestJob / JOBS_REMEMBERED);
            }
            if (committed && transaction.hasWritten() && keys.size() <= MAX_REMEMBERED) {
                // A scan that is under way still lists these rows, which are probably done.
                active = System.nanoTime();
                finished = true;
                lately.add(this);
                forgetOld();
            } else if (!keys.isEmpty()) {
                forget();
                returns.incrementAndGet();
            }
        }

        void put(Key key, Object standing) {
            active = System.nanoTime();
            held.addAndGet(keys.put(key, standing) == null ? 1 : 0);
        }

        void remove(Key key) {
            held.addAndGet(keys.remove(key) == null ? 0 : -1);
        }

        void forget() {
            keys.keySet().forEach(key -> holders.remove(key, this));
        }
    }

    private static final class ByTable {
        final Map<String, Holdings> tables = new ConcurrentHashMap<>();
    }

    private final Map<Key, Holder> holders = new ConcurrentHashMap<>();
    private final Queue<Holder> lately = new ConcurrentLinkedQueue<>();
    private final AtomicInteger held = new AtomicInteger();
    /** The holders that have rows or have tried for some, and those of them that have rows. */
    private final AtomicInteger open = new AtomicInteger();

    private final AtomicInteger holding = new AtomicInteger();
    private final AtomicLong returns = new AtomicLong();
    private final Cache<Key, Boolean> outside = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_OUTSIDE)
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    private volatile int missedLately;

    /** Load only ever adds time, so the quickest of late shows what a job itself takes. */
    private volatile long quickestJob = TimeUnit.HOURS.toNanos(1);

    private Holdings() {}

    static Holdings of(Peers peers, TableInfo table) {
        return peers.shared(ByTable.class, unused -> new ByTable())
                .tables
                .computeIfAbsent(table.qualifiedName(), unused -> new Holdings());
    }

    /** The state of a row that a scan listed which began at the given time. Without a filter, every reservation counts. */
    public State state(Key key, Transaction transaction, long scanned, @Nullable Object filter) {
        Holder holder = holders.get(key);
        State state = stateOf(holder, transaction, scanned);
        if (state != State.HELD || holder == null || filter == null) {
            return state;
        }
        Object standing = holder.keys.get(key);
        return standing == GRANTED || filter.equals(standing) ? State.HELD : State.DOUBTFUL;
    }

    /** Whether the row is {@link State#HELD} for every claim of a transaction that has no rows, whatever its filter. */
    public boolean isTaken(Key key, long scanned) {
        Holder holder = holders.get(key);
        return holder != null && stateOf(holder, null, scanned) == State.HELD && holder.keys.get(key) == GRANTED;
    }

    private long instant() {
        return Math.max(INSTANT_NANOS, open.get() * NANOS_A_HOLDER);
    }

    private State stateOf(@Nullable Holder holder, @Nullable Transaction transaction, long scanned) {
        if (holder == null) {
            return State.FREE;
        }
        boolean recent = System.nanoTime() - holder.active < instant();
        if (holder.finished) {
            return recent && holder.active - scanned >= 0 ? State.HELD : State.FREE;
        }
        if (holder.transaction == transaction) {
            return State.FREE;
        }
        return recent ? State.HELD : State.DOUBTFUL;
    }

    /**
     * Reserves a row, unless another claim has just done so. Others then pass over it, so the
     * caller must try it next, and keep it if it is free.
     */
    public boolean reserve(Key key, Transaction transaction, long scanned, Object filter) {
        Holder own = holder(transaction);
        own.put(key, filter);
        boolean reserved =
                holders.compute(key, (same, last) -> stateOf(last, transaction, scanned) == State.FREE ? own : last)
                        == own;
        if (!reserved) {
            own.remove(key);
        }
        return reserved;
    }

    private void forgetOld() {
        for (Holder oldest = lately.peek();
                oldest != null && System.nanoTime() - oldest.active > instant();
                oldest = lately.peek()) {
            if (lately.remove(oldest)) {
                oldest.forget();
            }
        }
    }

    /** Whether the transaction has claimed or reserved a row. */
    public boolean has(Key key, Transaction transaction) {
        Holder holder = holders.get(key);
        return holder != null && holder.transaction == transaction && !holder.finished;
    }

    /** Whether the transaction has reserved a row, and nothing hints that somebody else has it. */
    boolean isUncontested(Key key, Transaction transaction) {
        return has(key, transaction) && missedLately == 0 && !wasHeldOutside(key);
    }

    /** Whether nothing hints that any row is held, by this JVM or another. */
    boolean seemAllFree() {
        return size() == 0 && missedLately == 0;
    }

    /** Notes a row that the server has granted. */
    public void taken(Key key, Transaction transaction) {
        Holder own = holder(transaction);
        own.granted();
        // A row that an earlier span has stays with that span, which may outlast this one.
        if (has(key, transaction)) {
            own.active = System.nanoTime();
            own.keys.replace(key, GRANTED);
        } else {
            own.put(key, GRANTED);
            holders.put(key, own);
        }
    }

    /** Drops a reservation that came to nothing. */
    public void missed(Key key, Transaction transaction) {
        Holder own = holder(transaction);
        holders.remove(key, own);
        own.remove(key);
    }

    /** Notes that the server has refused a doubtful row. */
    public void stillHeld(Key key) {
        Holder holder = holders.get(key);
        if (holder != null && !holder.finished) {
            holder.active = System.nanoTime();
        }
    }

    /** Notes how many rows a claim tried in vain that this JVM took for free. */
    public void missedInAll(int rows) {
        int last = missedLately;
        if (rows > 0 || last > 0) {
            // It rises by steps, because one stalled claim also misses many.
            missedLately = Math.max(Math.min(rows, 2 * last + 1), last - (last + 7) / 8);
        }
    }

    /** About how many rows at the head of the queue other processes have. */
    public int heldElsewhere() {
        return missedLately;
    }

    /** Whether rows are held for much longer than it takes to claim them. */
    public boolean jobsTakeTime() {
        return quickestJob > QUICK_JOB_NANOS;
    }

    /** How many transactions have been granted rows. */
    public int holders() {
        return holding.get();
    }

    public int size() {
        return held.get();
    }

    /** Changes whenever rows have gone back to the queue unchanged. */
    public long returns() {
        return returns.get();
    }

    /** Whether a row was lately found locked by something other than a claim. */
    public boolean wasHeldOutside(Key key) {
        return outside.estimatedSize() > 0 && outside.getIfPresent(key) != null;
    }

    void heldOutside(Key key, boolean held) {
        if (held) {
            outside.put(key, true);
        } else if (outside.estimatedSize() > 0) {
            outside.invalidate(key);
        }
    }

    private Holder holder(Transaction transaction) {
        return transaction.span().hold(this, Holder.class, () -> new Holder(transaction));
    }
}
