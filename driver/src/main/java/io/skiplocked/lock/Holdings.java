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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Which rows of one table this JVM's claims hold, so that its other claims need not ask the server.
 * It is only a hint: a server can end a transaction without the holder knowing yet.
 */
public final class Holdings {
    /** What is known about a row. */
    public enum State {
        /** No other claim of this JVM has it. */
        FREE,
        /** Another claim is about to try it, and may not get it. */
        RESERVED,
        /** Another claim took it an instant ago, or has just finished it. */
        JUST_TAKEN,
        /** Another claim took it long enough ago that the server should be asked. */
        TAKEN
    }

    private static final long INSTANT_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int MAX_REMEMBERED = 1000;
    private static final int MAX_OUTSIDE = 10_000;

    /** The rows that one span of a transaction has of this table. */
    private final class Holder implements Hold {
        final Transaction transaction;
        final Set<Key> keys = ConcurrentHashMap.newKeySet();
        /** Those of the keys that the server has yet to grant. */
        final Set<Key> reserved = ConcurrentHashMap.newKeySet();

        volatile long active = System.nanoTime();

        volatile boolean finished;

        Holder(Transaction transaction) {
            this.transaction = transaction;
        }

        @Override
        public void release(boolean committed) {
            held.addAndGet(-keys.size());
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

        void add(Key key) {
            held.addAndGet(keys.add(key) ? 1 : 0);
        }

        void forget() {
            keys.forEach(key -> holders.remove(key, this));
        }
    }

    private static final class ByTable {
        final Map<String, Holdings> tables = new ConcurrentHashMap<>();
    }

    private final Map<Key, Holder> holders = new ConcurrentHashMap<>();
    private final Queue<Holder> lately = new ConcurrentLinkedQueue<>();
    private final AtomicInteger held = new AtomicInteger();
    private final AtomicLong returns = new AtomicLong();
    private final Cache<Key, Boolean> outside = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_OUTSIDE)
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    private Holdings() {}

    static Holdings of(Peers peers, TableInfo table) {
        return peers.shared(ByTable.class, unused -> new ByTable())
                .tables
                .computeIfAbsent(table.qualifiedName(), unused -> new Holdings());
    }

    /** Reserves a row, if it is free, that a scan listed which began at the given time. */
    public State reserve(Key key, Transaction transaction, long scanned) {
        while (true) {
            Holder holder = holders.get(key);
            if (holder == null || (holder.finished && holder.active - scanned < 0)) {
                Holder own = holder(transaction);
                own.active = System.nanoTime();
                own.reserved.add(key);
                if (holder == null ? holders.putIfAbsent(key, own) == null : holders.replace(key, holder, own)) {
                    own.add(key);
                    return State.FREE;
                }
                own.reserved.remove(key);
            } else if (holder.transaction == transaction && !holder.finished) {
                return State.FREE;
            } else if (System.nanoTime() - holder.active >= INSTANT_NANOS) {
                return State.TAKEN;
            } else {
                // In this order, because a reservation that fails leaves the keys first.
                return holder.reserved.contains(key) || !holder.keys.contains(key) ? State.RESERVED : State.JUST_TAKEN;
            }
        }
    }

    private void forgetOld() {
        for (Holder oldest = lately.peek();
                oldest != null && System.nanoTime() - oldest.active > INSTANT_NANOS;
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

    /** Notes a row that the server has granted. */
    public void taken(Key key, Transaction transaction) {
        Holder own = holder(transaction);
        if (!has(key, transaction)) {
            holders.put(key, own);
            own.add(key);
        }
        own.reserved.remove(key);
    }

    /** Drops a reservation that came to nothing. */
    public void missed(Key key, Transaction transaction) {
        Holder own = holder(transaction);
        holders.remove(key, own);
        held.addAndGet(own.keys.remove(key) ? -1 : 0);
        own.reserved.remove(key);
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
