package io.skiplocked.benchmark;

import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One round of one workload on one server. */
record Cell(Server server, Workload load, Way best, Map<Way, Run.Result> results) {
    private static final int ROUNDS = 5;

    /** A lone worker's rate doubles or halves as it shares a core with its server thread or not. */
    private static final int LONE_ROUNDS = 15;

    /**
     * The round with the median ratio, after so many rounds of the driver alone and one of all. A shared
     * machine's speed drifts, so rates are compared only within a round.
     */
    static Cell measure(TestDatabase database, Workload load, List<Way> ways, int warmUps) throws Exception {
        for (int round = 0; round < warmUps; round++) {
            Run.measure(database, load, Way.DRIVER);
        }
        round(database, load, ways);
        List<Map<Way, Run.Result>> rounds = new ArrayList<>();
        while (rounds.size() < (load.workers() == 1 ? LONE_ROUNDS : ROUNDS)) {
            rounds.add(round(database, load, ways));
        }
        return Way.rivals(database.server, load).stream()
                .map(rival -> rounds.stream()
                        .map(results -> new Cell(database.server, load, rival, results))
                        .sorted(Comparator.comparing(Cell::ratio))
                        .toList()
                        .get(rounds.size() / 2))
                .min(Comparator.comparing(Cell::ratio))
                .orElseThrow();
    }

    private static Map<Way, Run.Result> round(TestDatabase database, Workload load, List<Way> ways) throws Exception {
        Map<Way, Run.Result> results = new EnumMap<>(Way.class);
        for (Way way : ways) {
            // The optimistic way takes one row at a time. That is the rival that a leased batch must beat.
            boolean single = way == Way.OPTIMISTIC && load.has(Workload.Twist.LEASE);
            results.put(way, Run.measure(database, single ? load.batch(1) : load, way));
        }
        return results;
    }

    double rate(Way way) {
        return results.get(way).rate();
    }

    /** The driver's jobs a second, against those of the best hand-written way. */
    double ratio() {
        return rate(Way.DRIVER) / rate(best());
    }

    String row() {
        String ceiling = results.containsKey(Way.CEILING)
                ? Table.figure("%.0f%%", 100 * rate(Way.DRIVER) / rate(Way.CEILING))
                : "";
        String trips = load.has(Workload.Twist.DELAY)
                ? Table.figure(
                        " (%.1f round trips a job against %.1f)",
                        results.get(Way.DRIVER).roundTrips(),
                        results.get(best()).roundTrips())
                : "";
        return Table.figure(
                "| %s | %s | %,.0f | %,.0f %s | %.2fx | %s |",
                server, load.name() + trips, rate(Way.DRIVER), rate(best()), best(), ratio(), ceiling);
    }
}
