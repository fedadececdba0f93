package io.skiplocked.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.contract.Fixture;
import io.skiplocked.server.LoopbackProxy;
import io.skiplocked.server.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** One way on one workload, on a fresh table. */
final class Run {
    static final int READY = 20_000;
    private static final int FINISHED_FIRST = 50_000;

    /** Jobs a second, and round trips a job if a proxy counted them. */
    record Result(double rate, double roundTrips) {}

    private Run() {}

    /** It fails if any job ran twice. */
    static Result measure(TestDatabase database, Workload load, Way way) throws Exception {
        int finishedFirst = load.table() == Workload.Table.BACKLOG ? FINISHED_FIRST : 0;
        JobsTable.fill(database, finishedFirst, READY, load.table() == Workload.Table.INDEXED);
        if (way == Way.DRIVER && load.has(Workload.Twist.LEASE)) {
            try (Connection installer = database.connect()) {
                Fixture.installLease(installer, "jobs");
            }
        }
        try (LoopbackProxy proxy = load.has(Workload.Twist.DELAY) ? new LoopbackProxy(database.url) : null) {
            Crew.Order order = new Crew.Order(
                    database.server, proxy == null ? database.url : proxy.url(), load, way, finishedFirst + 1);
            if (load.processes() > 1) {
                return new Result(rate(way, CrewProcess.work(order)), 0);
            }
            if (proxy != null) {
                proxy.delay(Duration.ofMillis(1));
            }
            try (Crew crew = new Crew(order)) {
                if (proxy == null) {
                    return new Result(rate(way, List.of(crew.work())), 0);
                }
                int before = proxy.requests();
                Crew.Report report = crew.work();
                return new Result(
                        rate(way, List.of(report)), (proxy.requests() - before) / (double) report.timedJobs());
            }
        }
    }

    private static double rate(Way way, List<Crew.Report> reports) {
        List<Integer> all =
                reports.stream().flatMap(report -> report.finished().stream()).toList();
        assertThat(Set.copyOf(all).size())
                .as("the different jobs that %s ran", way)
                .isEqualTo(all.size());
        return reports.stream().mapToInt(Crew.Report::timedJobs).sum()
                * 1e9
                / reports.stream().mapToLong(Crew.Report::nanos).max().orElseThrow();
    }
}
