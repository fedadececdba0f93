package io.skiplocked.connection;

import io.skiplocked.database.Database;
import io.skiplocked.option.Options;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** What the connections of one URL and user share. It lives from the first to the last of them. */
public final class Endpoint {
    private static final Map<Object, Endpoint> OPEN = new HashMap<>();
    /** The hash codes of the keys whose SQL has shown marks of another source. It outlives their connections. */
    private static final Set<Integer> NOT_ONLY_ORACLE = ConcurrentHashMap.newKeySet();

    private static final int TIMER_THREADS = 3;
    private static final long QUIET_START_MILLIS = 1000;

    public final Options options;
    public final Counters counters = new Counters();

    final Connector connector;

    private final Object key;
    private final Integer keyHash;
    private final Map<List<?>, Peers> peers = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(TIMER_THREADS, Endpoint::daemon);
    /** Guarded by {@link #OPEN}. */
    private int sessions;

    private final AtomicBoolean announced = new AtomicBoolean();
    private volatile Runnable onClose = () -> {};

    private Endpoint(Object key, Options options, Connector connector) {
        this.key = key;
        this.keyHash = key.hashCode();
        this.options = options;
        this.connector = connector;
        timers.setRemoveOnCancelPolicy(true);
    }

    /** The endpoint for a key, which lives until every join has been followed by {@link #leave}. */
    public static Endpoint join(Object key, Options options, Connector connector) {
        synchronized (OPEN) {
            Endpoint endpoint = OPEN.computeIfAbsent(key, unused -> new Endpoint(key, options, connector));
            endpoint.sessions++;
            return endpoint;
        }
    }

    /**
     * Runs a task for the first caller only. It runs later and on another thread, to leave the
     * processors to the first statements, and returns what undoes it.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on it.
    public void once(Supplier<Runnable> task) {
        if (announced.compareAndSet(false, true)) {
            timers.schedule(
                    () -> {
                        onClose = task.get();
                        if (timers.isShutdown()) {
                            onClose.run();
                        }
                    },
                    QUIET_START_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
    }

    public void leave() {
        synchronized (OPEN) {
            if (--sessions > 0) {
                return;
            }
            OPEN.remove(key);
        }
        peers.values().forEach(Peers::close);
        timers.shutdownNow();
        try {
            timers.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        onClose.run();
    }

    /** Its threads start with the first task. */
    public ScheduledExecutorService timers() {
        return timers;
    }

    Peers peers(Database database) {
        return peers.computeIfAbsent(database.view, unused -> new Peers(this, database));
    }

    /** Makes every plan check the catalog again before its next use. */
    public void schemaChanged() {
        peers.values().forEach(each -> each.plans.distrust());
    }

    void doubtOracle() {
        NOT_ONLY_ORACLE.add(keyHash);
    }

    boolean doubtsOracle() {
        return NOT_ONLY_ORACLE.contains(keyHash);
    }

    public static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "skiplocked");
        thread.setDaemon(true);
        return thread;
    }
}
