package io.skiplocked.benchmark;

import static java.util.stream.Collectors.joining;

import io.skiplocked.contract.Client;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Random;
import java.util.stream.IntStream;

/** The benchmark's one table. */
final class JobsTable {
    private static final int ROWS_AN_INSERT = 2000;

    private JobsTable() {}

    /** Makes it anew, with so many finished rows and then so many ready ones. */
    static void fill(TestDatabase database, int finished, int ready, boolean indexed) throws SQLException {
        try (Client client = new Client(DriverManager.getConnection(database.url), true)) {
            client.run("DROP TABLE IF EXISTS jobs");
            client.run("CREATE TABLE jobs (id INTEGER PRIMARY KEY, state CHAR(1) NOT NULL, weight INT NOT NULL, run_at "
                    + (database.server.isMySql() ? "DATETIME(6)" : "TIMESTAMP")
                    + " NOT NULL, body VARCHAR(100) NOT NULL)");
            Random weights = new Random(1);
            // SQLite's driver binds a time as a number.
            String longAgo = database.server == Server.SQLITE ? "0" : "'2020-01-01 00:00:00'";
            for (int from = 1; from <= finished + ready; from += ROWS_AN_INSERT) {
                client.run(IntStream.range(from, Math.min(from + ROWS_AN_INSERT, finished + ready + 1))
                        .mapToObj(id -> "(" + id + ",'" + (id <= finished ? "D" : "R") + "'," + weights.nextInt(100)
                                + "," + longAgo + ",'" + "x".repeat(100) + "')")
                        .collect(joining(",", "INSERT INTO jobs VALUES ", "")));
            }
            if (indexed) {
                client.run("CREATE INDEX jobs_by_state ON jobs (state, id)");
            }
            client.run(database.server.isMySql() ? "ANALYZE TABLE jobs" : "ANALYZE jobs");
        }
    }
}
