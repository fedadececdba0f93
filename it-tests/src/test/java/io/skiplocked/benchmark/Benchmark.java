package io.skiplocked.benchmark;

import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs every way side by side, prints medians and ratios as Markdown tables, and draws the chart. */
public final class Benchmark {
    /** On two cores the compiler needs about ten seconds of the driver's work for each way to lock, in each JVM. */
    private static final int WARM_UPS = 12;

    private static final List<Server> HEADLINE = List.of(Server.MYSQL57, Server.MYSQL84);
    /** One server for each way to lock a row. */
    private static final List<Server> GROWING = List.of(Server.MYSQL57, Server.MYSQL84, Server.SQLITE);

    private static final List<Server> ALL =
            List.of(Server.MYSQL57, Server.MYSQL84, Server.MARIADB102, Server.POSTGRES, Server.SQLITE);

    private static final List<Workload> CORE =
            List.of(Workload.FIFO, Workload.WORK, Workload.BACKLOG, Workload.PRIORITY);
    private static final List<Workload> MYSQL_ONLY = List.of(
            Workload.FIFO.option("orderSlack=100ms"),
            Workload.PRIORITY.option("orderSlack=100ms"),
            Workload.FIFO.workers(4),
            Workload.FIFO.working(1),
            Workload.FIFO.workers(2).with(Workload.Twist.TIME_BOUND),
            Workload.WORK.with(Workload.Twist.LEASE),
            Workload.FIFO.batch(10).with(Workload.Twist.LEASE),
            Workload.WORK.workers(8).batch(100).with(Workload.Twist.DESTRUCTIVE));
    private static final List<Workload> WIDE = List.of(
            Workload.FIFO.workers(1),
            Workload.FIFO.workers(64),
            Workload.FIFO.workers(256),
            Workload.FIFO.batch(10),
            Workload.FIFO.batch(100),
            Workload.FIFO.with(Workload.Twist.TIME_BOUND),
            Workload.FIFO.with(Workload.Twist.POOL),
            Workload.FIFO.with(Workload.Twist.POOL_IN_AUTO_COMMIT),
            Workload.FIFO.with(Workload.Twist.DELAY),
            Workload.FIFO.processes(4));

    private static final String ONLY = System.getProperty("only", "");

    private Benchmark() {}

    /** {@code -Dservers=} chooses servers. {@code -Donly=} is a pattern for workloads, {@code costs} and {@code growth}. */
    public static void main(String[] args) throws Exception {
        List<Server> servers = Server.chosen(ALL.toArray(Server[]::new));
        if (Stream.of(CORE, MYSQL_ONLY, WIDE).flatMap(List::stream).anyMatch(load -> isChosen(load.name()))) {
            Table.start("Server", "Workload", "Driver, jobs/s", "Best hand-written", "Ratio", "Of the ceiling");
        }
        List<Cell> charted = new ArrayList<>();
        for (Server server : servers) {
            measure(server).stream()
                    .filter(cell -> HEADLINE.contains(server) && CORE.contains(cell.load()))
                    .forEach(charted::add);
        }
        if (charted.size() == HEADLINE.size() * CORE.size()) {
            Chart.draw(charted, System.getProperty("chart", "benchmark.svg"));
        }
        List<Server> growing = servers.stream().filter(GROWING::contains).toList();
        if (isChosen("growth") && !growing.isEmpty()) {
            Growth.report(growing);
        }
        if (isChosen("costs") && servers.contains(Server.MYSQL57)) {
            Costs.report(Server.MYSQL57);
        }
        System.exit(0);
    }

    private static List<Cell> measure(Server server) throws Exception {
        List<Workload> loads = Stream.of(CORE, HEADLINE.contains(server) ? MYSQL_ONLY : List.<Workload>of(), WIDE)
                .flatMap(List::stream)
                .filter(load -> isChosen(load.name()) && !(server == Server.SQLITE && load.has(Workload.Twist.DELAY)))
                .toList();
        List<Cell> cells = new ArrayList<>();
        Set<List<?>> warm = new HashSet<>();
        try (TestDatabase database = server.newDatabase()) {
            for (Workload load : loads) {
                List<Way> ways = new ArrayList<>(Way.rivals(server, load));
                ways.add(Way.DRIVER);
                ways.addAll(WIDE.contains(load) || !HEADLINE.contains(server) ? List.of() : List.of(Way.CEILING));
                boolean cold = warm.add(List.of(load.has(Workload.Twist.LEASE), load.processes()));
                Cell cell = Cell.measure(database, load, ways, cold ? WARM_UPS * load.processes() : 0);
                System.out.println(cell.row());
                cells.add(cell);
            }
        }
        return cells;
    }

    private static boolean isChosen(String name) {
        return ONLY.isEmpty() || name.matches(ONLY);
    }
}
