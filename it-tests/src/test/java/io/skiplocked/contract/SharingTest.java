package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.server.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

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
}
