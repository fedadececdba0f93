package io.skiplocked.benchmark;

import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Runs every way side by side, and prints medians and ratios as a Markdown table. */
public final class Benchmark {
    private static final int ROUNDS = 3;
    /** On two cores the compiler needs about ten seconds of the driver's work. */
    private static final int WARM_UPS = 6;

    private static final List<Workload> CORE = List.of(
            Workload.FIFO,
            Workload.WORK,
            Workload.BACKLOG,
            Workload.PRIORITY,
            Workload.PRIORITY.option("orderSlack=100ms"),
            Workload.WORK.with(Workload.Twist.LEASE),
            Workload.FIFO.batch(10).with(Workload.Twist.LEASE),
            Workload.WORK.workers(8).batch(100).with(Workload.Twist.DESTRUCTIVE));
    private static final List<Workload> WIDE = List.of(
            Workload.FIFO.workers(1),
            Workload.FIFO.workers(64),
            Workload.FIFO.instances(4),
            Workload.FIFO.batch(10),
            Workload.FIFO.batch(100),
            Workload.FIFO.with(Workload.Twist.TIME_BOUND),
            Workload.FIFO.with(Workload.Twist.POOL),
            Workload.FIFO.with(Workload.Twist.POOL_IN_AUTO_COMMIT),
            Workload.FIFO.with(Workload.Twist.DELAY));

    private Benchmark() {}

    /** {@code -Dservers=} chooses servers, and {@code -Donly=} is a pattern for the workloads' names. */
    public static void main(String[] args) throws Exception {
        String only = System.getProperty("only", "");
        List<Server> servers =
                System.getProperty("servers", "").isEmpty() ? List.of(Server.MYSQL57, Server.MYSQL84) : Server.chosen();
        System.out.println(
                "| Server | Workload | Driver, jobs/s | Best hand-written | Ratio | Ceiling | Of the ceiling |");
        System.out.println("| --- | --- | ---: | ---: | ---: | ---: | ---: |");
        for (Server server : servers) {
            try (TestDatabase database = server.newDatabase()) {
                boolean warm = false;
                for (Workload load : only.isEmpty()
                        ? CORE
                        : Stream.concat(CORE.stream(), WIDE.stream()).toList()) {
                    if (only.isEmpty() || load.name().matches(only)) {
                        report(server, load, measure(database, load, warm ? 0 : WARM_UPS));
                        warm = true;
                    }
                }
            }
        }
        if (only.isEmpty() || "costs".matches(only)) {
            Costs.report(servers.get(0));
        }
        System.exit(0);
    }

    private static Map<Way, Double> measure(TestDatabase database, Workload load, int warmUps) throws Exception {
        List<Way> ways = new ArrayList<>(Way.rivals(database.server, load));
        ways.addAll(List.of(Way.DRIVER, Way.CEILING));
        Map<Way, List<Double>> rates = new EnumMap<>(Way.class);
        for (int round = -warmUps; round < ROUNDS; round++) {
            for (Way way : round < -1 ? List.of(Way.DRIVER) : ways) {
                // The optimistic way takes one row at a time. That is the rival that a leased batch must beat.
                boolean single = way == Way.OPTIMISTIC && load.has(Workload.Twist.LEASE);
                double rate = new Run(database, single ? load.batch(1) : load, way).measure();
                if (round >= 0) {
                    rates.computeIfAbsent(way, unused -> new ArrayList<>()).add(rate);
                }
            }
        }
        Map<Way, Double> medians = new EnumMap<>(Way.class);
        rates.forEach(
                (way, all) -> medians.put(way, all.stream().sorted().toList().get(ROUNDS / 2)));
        return medians;
    }

    private static void report(Server server, Workload load, Map<Way, Double> rates) {
        Way best = Collections.max(Way.rivals(server, load), Comparator.comparing(rates::get));
        double driver = rates.get(Way.DRIVER);
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %,.0f | %,.0f %s | %.2fx | %,.0f | %.0f%% |%n",
                server,
                load.name(),
                driver,
                rates.get(best),
                best,
                driver / rates.get(best),
                rates.get(Way.CEILING),
                100 * driver / rates.get(Way.CEILING));
    }
}
