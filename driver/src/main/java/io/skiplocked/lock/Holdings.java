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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Which rows of one table this JVM's claims hold, so that its other claims need not ask the server.
 * It is only a hint: a server can end a transaction without the holder knowing yet.
 */
public final class Holdings {
    /** What is known about a row. */
    public enum State {
        /** No other claim of this JVM has it. It is now reserved for the caller. */
        RESERVED,
        /** Another claim took it an instant ago. */
        JUST_TAKEN,
        /** Another claim took it long enough ago that the server should be asked. */
        TAKEN
    }

    private static final long INSTANT_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int MAX_OUTSIDE = 10_000;

    /** The rows that one span of a transaction has of this table. */
    private final class Holder implements Hold {
        final Transaction transaction;
        final Set<Key> keys = ConcurrentHashMap.newKeySet();
        volatile long active = System.nanoTime();

        Holder(Transaction transaction) {
            this.transaction = transaction;
        }

        @Override
        public void release(boolean committed) {
            keys.forEach(key -> holders.remove(key, this));
            if (!keys.isEmpty() && !(committed && transaction.hasWritten())) {
                returns.incrementAndGet();
            }
        }
    }

    private static final class ByTable {
        final Map<String, Holdings> tables = new ConcurrentHashMap<>();
    }

    private final Map<Key, Holder> holders = new ConcurrentHashMap<>();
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

    public State reserve(Key key, Transaction transaction) {
        Holder own = holder(transaction);
        Holder holder = holders.putIfAbsent(key, own);
        if (holder == null) {
            own.active = System.nanoTime();
            own.keys.add(key);
        }
        if (holder == null || holder.transaction == transaction) {
            return State.RESERVED;
        }
        return System.nanoTime() - holder.active < INSTANT_NANOS ? State.JUST_TAKEN : State.TAKEN;
    }

    /** Whether the transaction has claimed or reserved a row. */
    public boolean has(Key key, Transaction transaction) {
        Holder holder = holders.get(key);
        return holder != null && holder.transaction == transaction;
    }

    /** Notes a row that the server has granted. */
    public void taken(Key key, Transaction transaction) {
        if (!has(key, transaction)) {
            Holder own = holder(transaction);
            holders.put(key, own);
            own.keys.add(key);
        }
    }

    /** Drops a reservation that came to nothing. */
    public void missed(Key key, Transaction transaction) {
        Holder own = holder(transaction);
        holders.remove(key, own);
        own.keys.remove(key);
    }

    public int size() {
        return holders.size();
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
