package io.skiplocked.connection;

import io.skiplocked.database.Database;
import io.skiplocked.option.Options;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What the connections of one URL and user share. It lives from the first to the last of them. */
public final class Endpoint {
    private static final Map<Object, Endpoint> OPEN = new HashMap<>();
    private static final int TIMER_THREADS = 3;

    public final Options options;

    final Connector connector;

    private final Object key;
    private final Map<List<?>, Peers> peers = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(TIMER_THREADS, Endpoint::daemon);
    /** Guarded by {@link #OPEN}. */
    private int sessions;

    private Endpoint(Object key, Options options, Connector connector) {
        this.key = key;
        this.options = options;
        this.connector = connector;
        timers.setRemoveOnCancelPolicy(true);
    }

    static Endpoint join(Object key, Options options, Connector connector) {
        synchronized (OPEN) {
            Endpoint endpoint = OPEN.computeIfAbsent(key, unused -> new Endpoint(key, options, connector));
            endpoint.sessions++;
            return endpoint;
        }
    }

    void leave() {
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

    static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "skiplocked");
        thread.setDaemon(true);
        return thread;
    }
}
