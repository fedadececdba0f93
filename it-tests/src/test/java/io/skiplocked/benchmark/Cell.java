package io.skiplocked.benchmark;

import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The medians of one workload on one server. */
record Cell(Server server, Workload load, Map<Way, Run.Result> results) {
    private static final int ROUNDS = 3;

    /** The ways take turns, after so many rounds of the driver alone and one of all. */
    static Cell measure(TestDatabase database, Workload load, List<Way> ways, int warmUps) throws Exception {
        Map<Way, List<Run.Result>> runs = new EnumMap<>(Way.class);
        for (int round = -warmUps - 1; round < ROUNDS; round++) {
            for (Way way : round < -1 ? List.of(Way.DRIVER) : ways) {
                // The optimistic way takes one row at a time. That is the rival that a leased batch must beat.
                boolean single = way == Way.OPTIMISTIC && load.has(Workload.Twist.LEASE);
                Run.Result result = Run.measure(database, single ? load.batch(1) : load, way);
                if (round >= 0) {
                    runs.computeIfAbsent(way, unused -> new ArrayList<>()).add(result);
                }
            }
        }
        Map<Way, Run.Result> medians = new EnumMap<>(Way.class);
        runs.forEach((way, all) -> medians.put(
                way,
                all.stream()
                        .sorted(Comparator.comparing(Run.Result::rate))
                        .toList()
                        .get(ROUNDS / 2)));
        return new Cell(database.server, load, medians);
    }

    Way best() {
        return Collections.max(Way.rivals(server, load), Comparator.comparing(this::rate));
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
