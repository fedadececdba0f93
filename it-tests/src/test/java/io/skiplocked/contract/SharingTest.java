package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.database.Queries;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Claims in one process share their scans. None may see what it should not, or miss what it should. */
class SharingTest extends Contract {
    @Test
    void aRowCommittedAheadOfAnEarlierScanComesFirst() throws SQLException {
        createJobs(0);
        addJobs(5, 60);
        assertThat(worker().claim(1)).containsExactly(5);
        addJobs(1, 1);
        assertThat(worker().claim(2)).containsExactly(1, 6);
    }

    @Test
    void aSessionsOwnWritesReachItsClaimsAndNobodyElses() throws SQLException {
        needsRowLocks();
        createJobs(0);
        addJobs(5, 9);
        Client a = worker("orderSlack=1m");
        Client b = worker("orderSlack=1m");
        assertThat(b.claim(1)).containsExactly(5);
        a.run("INSERT INTO jobs VALUES (1, 'R', 0, 0)");
        a.finish(6);
        assertThat(a.claim(2)).containsExactly(1, 7);
        a.rollback();
        assertThat(b.claim(0)).containsExactlyInAnyOrder(5, 6, 7, 8, 9);
    }

    @Test
    void aClaimPassesItsNeighboursRowsButNotItsOwn() throws SQLException {
        createJobs(60);
        Client a = worker();
        assertThat(worker().claim(2)).containsExactly(1, 2);
        assertThat(a.claim(1)).containsExactly(3);
        assertThat(a.claim(2)).containsExactly(3, 4);
    }

    @Test
    void readAheadNeverMakesAFalseEmpty() throws SQLException {
        createJobs(1);
        assertThat(worker("orderSlack=1m").claim(1)).containsExactly(1);
        Client b = worker("orderSlack=1m");
        assertThat(b.claim(1)).isEmpty();
        addJobs(2, 2);
        assertThat(b.claim(1)).containsExactly(2);
    }

    @Test
    void aSharerThatDiesLeavesEveryRowToTheOthers() throws Exception {
        createJobs(4);
        Client b = worker("orderSlack=1m");
        try (Client a = worker("orderSlack=1m")) {
            assertThat(a.claim(2)).containsExactly(1, 2);
        }
        eventually(() -> b.claim(0).size() == 4);
    }

    @Test
    void sessionsInDifferentSchemasShareNothing() throws Exception {
        assumeTrue(setup.server().isMySql() && !setup.leased());
        createJobs(2);
        try (TestDatabase other = setup.server().newDatabase();
                Client moved = worker("orderSlack=1m")) {
            assertThat(worker("orderSlack=1m").claim(1)).containsExactly(1);
            moved.connection.setCatalog(other.name);
            moved.run("CREATE TABLE jobs (id NUMBER(9) PRIMARY KEY, state CHAR(1))");
            moved.run("INSERT INTO jobs VALUES (1, 'R'), (7, 'R')");
            moved.commit();
            assertThat(moved.claim(0)).containsExactly(1, 7);
        }
    }

    @Test
    void aUserIsDealtNoRowThatOnlyAnotherMaySee() throws Exception {
        assumeTrue(on(Server.POSTGRES) && !setup.leased());
        createJobs(6);
        Client dba = new Client(database.connectDirectly(), true);
        String clerk = database.name;
        dba.run("CREATE USER " + clerk);
        try {
            dba.run("GRANT USAGE ON SCHEMA " + database.name + " TO " + clerk);
            dba.run("GRANT ALL ON jobs TO " + clerk);
            dba.run("ALTER TABLE jobs ENABLE ROW LEVEL SECURITY");
            dba.run("CREATE POLICY high ON jobs USING (id > 4)");
            String url = TestDatabase.throughDriver(database.url).replace("user=postgres", "user=" + clerk);
            try (Client limited =
                    new Client(DriverManager.getConnection(url, TestDatabase.properties("orderSlack=1m")), false)) {
                assertThat(limited.claim(1)).containsExactly(5);
                assertThat(worker("orderSlack=1m").claim(1)).containsExactly(1);
                assertThat(limited.claim(0)).containsExactlyInAnyOrder(5, 6);
            }
        } finally {
            dba.run("DROP OWNED BY " + clerk);
            dba.run("DROP USER " + clerk);
        }
    }

    @ParameterizedTest(name = "the one that scans: {0}")
    @ValueSource(booleans = {true, false})
    void aSharerThatIsCancelledTakesNothingFromTheOthers(boolean cancelsScanner) throws Exception {
        createJobs(3);
        List<PreparedStatement> claims =
                List.of(worker().prepare(Client.CLAIM), worker().prepare(Client.CLAIM), worker().prepare(Client.CLAIM));
        List<Future<List<Integer>>> results;
        try (Client blocker = outsider()) {
            results = overlap(blocker, claims);
            int cancelled = cancelsScanner ? 0 : 1;
            claims.get(cancelled).cancel();
            failure(results.remove(cancelled)::get);
        }
        assertThat(List.of(results.get(0).get(), results.get(1).get()))
                .containsExactlyInAnyOrder(List.of(1), List.of(2));
    }

    @Test
    void claimsWithDifferentDueTimesEachGetTheirOwnFirstRow() throws Exception {
        createTable("jobs", "id NUMBER(9) PRIMARY KEY, due TIMESTAMP NOT NULL");
        IntFunction<Timestamp> at = tenths -> Timestamp.valueOf("2020-01-01 00:00:00." + tenths);
        admin.run("INSERT INTO jobs VALUES (1, ?), (2, ?), (3, ?)", at.apply(8), at.apply(3), at.apply(3));
        String claim = "SELECT id FROM jobs WHERE due <= ? ORDER BY id FOR UPDATE SKIP LOCKED";
        List<PreparedStatement> claims = new ArrayList<>();
        for (int tenths : List.of(1, 4, 9)) {
            claims.add(worker().prepare(claim, at.apply(tenths)));
        }

        List<Future<List<Integer>>> results;
        try (Client blocker = outsider()) {
            results = overlap(blocker, claims);
        }
        assertThat(List.of(
                        results.get(0).get(),
                        results.get(1).get(),
                        results.get(2).get()))
                .containsExactly(List.of(), List.of(2), List.of(1));
    }

    /** Starts claims of one row each, so that all but the first wait to share a scan, until the blocker closes. */
    private List<Future<List<Integer>>> overlap(Client blocker, List<PreparedStatement> claims) throws Exception {
        assumeTrue(setup.server().isMySql() || on(Server.POSTGRES));
        blocker.run(on(Server.POSTGRES) ? "LOCK TABLE jobs" : "LOCK TABLES jobs WRITE");
        Client watcher = new Client(database.connectDirectly(), true);
        String stuck = on(Server.POSTGRES)
                ? "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%skiplocked_key%'"
                : "SELECT id FROM information_schema.processlist WHERE state LIKE 'Waiting for table%' AND info LIKE '%skiplocked_key%'";
        List<Future<List<Integer>>> results = new ArrayList<>();
        for (PreparedStatement claim : claims) {
            claim.setMaxRows(1);
            Callable<List<Integer>> rows = () -> Queries.all(claim.executeQuery(), row -> row.getInt(1));
            results.add(results.isEmpty() ? inBackground(rows) : blockedInDriver(rows));
            eventually(() -> !watcher.ids(stuck).isEmpty());
        }
        return results;
    }
}
