package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.server.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IsolationTest extends Contract {
    @BeforeEach
    void createThreeJobs() throws SQLException {
        assumeFalse(on(Server.SQLITE));
        createJobs(3);
    }

    @Test
    void connectionsStartInReadCommittedUnlessTheSourceIsTheTarget() throws SQLException {
        assertThat(worker().connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
        assertThat(worker("source=target").connection.getTransactionIsolation())
                .isEqualTo(database.connectDirectly().getTransactionIsolation());
    }

    @Test
    void onInnoDbAClaimSeesPastTheSnapshotAndDoesNotWait() throws SQLException {
        assumeTrue(setup.server().isMySql());
        for (int level : List.of(Connection.TRANSACTION_REPEATABLE_READ, Connection.TRANSACTION_SERIALIZABLE)) {
            Client a = worker();
            a.connection.setTransactionIsolation(level);
            a.ids("SELECT id FROM jobs WHERE id = 2");
            addJobs(4, 4);
            Client b = stranger();
            assertThat(b.claim(1)).containsExactly(1);
            assertThat(a.claim(0)).containsExactly(2, 3, 4);
            a.run("INSERT INTO jobs VALUES (5, 'R', 0, 0)");
            a.finish(2);
            assertThat(a.claim(0)).containsExactly(3, 4, 5);
            assertThat(a.connection.getTransactionIsolation()).isEqualTo(level);
            a.close();
            b.close();
            admin.run("DELETE FROM jobs WHERE id = 4");
        }
    }

    @Test
    void onInnoDbASubqueryDoesNotBringTheSnapshotBack() throws SQLException {
        assumeTrue(setup.server().isMySql());
        Client a = worker("source=target");
        a.ids("SELECT id FROM jobs");
        admin.run("UPDATE jobs SET weight = 77 WHERE id = 1");
        assertThat(
                        a.claim(
                                1,
                                "SELECT weight FROM jobs j WHERE EXISTS (SELECT 1 FROM jobs k WHERE k.id = j.id + 1) FOR UPDATE SKIP LOCKED"))
                .containsExactly(77);
    }

    @Test
    void underATrueSnapshotAClaimSeesThatSnapshot() throws SQLException {
        assumeTrue(on(Server.POSTGRES, Server.H2, Server.HSQLDB));
        Client a = worker();
        a.connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        a.ids("SELECT id FROM jobs");
        addJobs(4, 4);
        if (setup.leased()) {
            assertRefused(() -> a.claim(0), "READ COMMITTED");
        } else {
            assertThat(a.claim(0)).containsExactly(1, 2, 3);
        }
    }
}
