package io.skiplocked.lock;

import io.skiplocked.connection.Peers;
import io.skiplocked.connection.Work;
import io.skiplocked.option.Options;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Keeps this process's leases alive, for as long as their jobs take. */
final class Heartbeat {
    private static final System.Logger LOG = System.getLogger("io.skiplocked");
    private static final int TICKS_PER_LEASE = 10;

    /** The name that this process's entries show. */
    final String worker;

    private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
    private final long tickNanos;

    @SuppressWarnings("FutureReturnValueIgnored") // It stops with the timers, when the last connection closes.
    Heartbeat(Peers peers) {
        Options options = peers.endpoint.options;
        worker = options.worker != null ? options.worker : hostAndPid();
        tickNanos = Math.min(options.leaseTime.toNanos() / TICKS_PER_LEASE, TimeUnit.SECONDS.toNanos(1));
        peers.endpoint.timers().scheduleWithFixedDelay(this::tick, tickNanos, tickNanos, TimeUnit.NANOSECONDS);
    }

    void add(Lease lease) {
        leases.add(lease);
    }

    void remove(Lease lease) {
        leases.remove(lease);
    }

    /** Renewals come first, since looking for dead transactions can take a few milliseconds each. */
    private void tick() {
        long start = System.nanoTime();
        for (Lease lease : leases) {
            attempt(lease::renewIfDue);
        }
        List<Lease> all = new ArrayList<>(leases);
        Collections.shuffle(all);
        for (int i = 0; i < all.size() && System.nanoTime() - start < tickNanos; i++) {
            Lease lease = all.get(i);
            attempt(() -> lease.dropIfOrphaned(tickNanos));
        }
    }

    private static void attempt(Work<Boolean> beat) {
        try {
            beat.run();
        } catch (SQLException | RuntimeException e) {
            LOG.log(
                    Level.WARNING,
                    "A heartbeat failed, and will be tried again: {0}",
                    e instanceof SQLException
                            ? "SQLState " + ((SQLException) e).getSQLState()
                            : e.getClass().getName());
        }
    }

    private static String hostAndPid() {
        String[] pidAndHost = ManagementFactory.getRuntimeMXBean().getName().split("@", 2);
        return pidAndHost[pidAndHost.length - 1] + ":" + ProcessHandle.current().pid();
    }
}
