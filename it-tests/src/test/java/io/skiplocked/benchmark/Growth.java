package io.skiplocked.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.contract.Client;
import io.skiplocked.server.Programs;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How a claim's time grows with its table, in a JVM with a heap of 128 MB. */
public final class Growth {
    private static final int CLAIMS = 201;

    private interface Case {
        /** Prepares a table of that size, and returns the time in milliseconds. */
        double time(int rows) throws SQLException;
    }

    private final TestDatabase database;

    private Growth(TestDatabase database) {
        this.database = database;
    }

    static void report(List<Server> servers) throws Exception {
        Table.start("Server", "Case", "Rows", "Milliseconds", "With a tenth of the rows");
        for (Server server : servers) {
            List<String> command = Programs.java(Growth.class, "128m");
            command.add(server.name());
            try (TestDatabase running = server.newDatabase()) {
                System.out.print(Programs.run(command, Map.of("SKIPLOCKED_TEST_" + server, running.url)));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        try (TestDatabase database = Server.valueOf(args[0]).newDatabase()) {
            Growth growth = new Growth(database);
            growth.ready(2 * CLAIMS);
            growth.show("A job, among ready rows", 1_000_000, growth::ready);
            growth.show("A job, after finished rows", 1_000_000, rows -> growth.finished(rows, true));
            growth.show("The same without an index or an order", 1_000_000, rows -> growth.finished(rows, false));
            growth.show("A job, after rows that this process holds", 10_000, rows -> growth.held(rows, "worker=same"));
            growth.show(
                    "A job, after rows that another instance holds", 10_000, rows -> growth.held(rows, "worker=other"));
            growth.show("A cursor read to its end", 100_000, growth::cursor);
        }
        System.exit(0);
    }

    private void show(String name, int rows, Case each) throws SQLException {
        double small = each.time(rows / 10);
        Table.row(
                database.server,
                name,
                Table.figure("%,d", rows),
                Table.figure("%,.1f", each.time(rows)),
                Table.figure("%,.1f", small));
    }

    private double ready(int rows) throws SQLException {
        JobsTable.fill(database, 0, rows, true);
        return job(Client.CLAIM, CLAIMS);
    }

    private double finished(int rows, boolean indexed) throws SQLException {
        JobsTable.fill(database, rows, 2 * CLAIMS, indexed);
        return indexed ? job(Client.CLAIM, CLAIMS) : job(Client.CLAIM.replace(" ORDER BY id", ""), 5);
    }

    private double held(int rows, String holderOption) throws SQLException {
        JobsTable.fill(database, 0, rows + CLAIMS, true);
        try (Client holder = new Client(database.connect(holderOption), false)) {
            assertThat(holder.claim(rows)).hasSize(rows);
            return job(Client.CLAIM, 21);
        }
    }

    private double cursor(int rows) throws SQLException {
        JobsTable.fill(database, 0, rows, true);
        try (Client reader = new Client(database.connect(), false)) {
            long start = System.nanoTime();
            assertThat(reader.claim(0)).hasSize(rows);
            reader.commit();
            return (System.nanoTime() - start) / 1e6;
        }
    }

    /** The median time of a claim, an update and a commit. */
    private double job(String claim, int jobs) throws SQLException {
        List<Long> nanos = new ArrayList<>();
        try (Client worker = new Client(database.connect("worker=same"), false)) {
            for (int i = 0; i < jobs; i++) {
                long start = System.nanoTime();
                worker.run(
                        "UPDATE jobs SET state = 'D' WHERE id = ?",
                        worker.claim(1, claim).get(0));
                worker.commit();
                nanos.add(System.nanoTime() - start);
            }
        }
        return nanos.stream().sorted().toList().get(jobs / 2) / 1e6;
    }
}
