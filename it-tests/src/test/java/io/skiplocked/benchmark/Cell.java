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
    private static final int FEWEST_ROUNDS = 5;
    private static final int MOST_ROUNDS = 15;
    private static final double STEADY_SPREAD = 1.1;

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
        while (rounds.size() < FEWEST_ROUNDS
                || (rounds.size() < MOST_ROUNDS && !areSteady(byRatio(database.server, load, rounds)))) {
            rounds.add(round(database, load, ways));
        }
        return byRatio(database.server, load, rounds).get(rounds.size() / 2);
    }

    /** The rounds against the rival that does best in its median round. */
    private static List<Cell> byRatio(Server server, Workload load, List<Map<Way, Run.Result>> rounds) {
        return Way.rivals(server, load).stream()
                .map(rival -> rounds.stream()
                        .map(results -> new Cell(server, load, rival, results))
                        .sorted(Comparator.comparing(Cell::ratio))
                        .toList())
                .min(Comparator.comparing(cells -> cells.get(cells.size() / 2).ratio()))
                .orElseThrow();
    }

    /** Whether the rounds have a middle one, and the middle half of them agree. */
    private static boolean areSteady(List<Cell> byRatio) {
        int quarter = byRatio.size() / 4;
        double spread = byRatio.get(byRatio.size() - 1 - quarter).ratio()
                / byRatio.get(quarter).ratio();
        return byRatio.size() % 2 == 1 && spread < STEADY_SPREAD;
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
