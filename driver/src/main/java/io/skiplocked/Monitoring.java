package io.skiplocked;

import io.skiplocked.connection.Counters;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Shows an endpoint's counters, in JMX and through {@code unwrap}. */
final class Monitoring implements ClaimsMXBean {
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final double NANOS_PER_MILLI = 1e6;

    private final Counters counters;

    Monitoring(Counters counters) {
        this.counters = counters;
    }

    /** Registers the bean, and returns what unregisters it. The name has nothing of the URL, which may hold a password. */
    Runnable register(String product) {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        try {
            ObjectName name = new ObjectName("io.skiplocked:type=Claims,name=" + product.replaceAll("\\W", "") + "-"
                    + NUMBERS.incrementAndGet());
            server.registerMBean(this, name);
            return () -> unregister(server, name);
        } catch (JMException e) {
            System.getLogger("io.skiplocked").log(Level.WARNING, "The counters could not be registered with JMX", e);
            return () -> {};
        }
    }

    private static void unregister(MBeanServer server, ObjectName name) {
        try {
            server.unregisterMBean(name);
        } catch (JMException e) {
            System.getLogger("io.skiplocked").log(Level.DEBUG, "{0} was already unregistered", name);
        }
    }

    @Override
    public long getClaims() {
        return counters.claims.sum();
    }

    @Override
    public long getRows() {
        return counters.rows.sum();
    }

    @Override
    public long getSkips() {
        return counters.skips.sum();
    }

    @Override
    public long getEmptyPolls() {
        return counters.emptyPolls.sum();
    }

    @Override
    public double getMeanLatencyMillis() {
        return counters.nanos.sum() / NANOS_PER_MILLI / Math.max(1, getClaims());
    }

    @Override
    public double getMaxLatencyMillis() {
        return counters.longestNanos.get() / NANOS_PER_MILLI;
    }

    @Override
    public long getLostLeases() {
        return counters.lostLeases.sum();
    }
}
