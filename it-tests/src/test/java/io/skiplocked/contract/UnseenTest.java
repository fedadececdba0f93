package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.database.Queries;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What servers and applications do to a transaction without telling the driver. */
class UnseenTest extends Contract {
    @BeforeEach
    void createQueue() throws SQLException {
        createJobs(3);
    }

    @Test
    void workOnTheRealConnectionIsNeverRolledBackByTheDriver() throws SQLException {
        needsRowLocks();
        Client a = worker();
        Connection real = a.connection.unwrap(outsider().connection.getClass());
        Queries.run(real, "UPDATE jobs SET runs = 1 WHERE id = 3");
        a.connection.setSavepoint();
        assertThat(a.claim(1, "SELECT id FROM jobs WHERE id < 0 FOR UPDATE SKIP LOCKED"))
                .isEmpty();
        Queries.run(real, "UPDATE jobs SET runs = 1 WHERE id = 2");
        a.commit();
        assertThat(admin.ids("SELECT id FROM jobs WHERE runs = 1 ORDER BY id")).containsExactly(2, 3);
    }

    @Test
    void rowsThatARollbackToASavepointFreesAreNotHandedOver() throws SQLException {
        assumeTrue(setup.server().isMySql());
        Client a = worker();
        a.run("SET @mine = 1");
        for (int round = 0; round < 2; round++) {
            Savepoint savepoint = a.connection.setSavepoint();
            ResultSet cursor = a.open(10, Client.CLAIM);
            cursor.next();
            a.connection.rollback(savepoint);
            assertThat(failure(cursor::next).getErrorCode()).isEqualTo(1002);
        }
        a.commit();
        assertThat(stranger().claim(0)).containsExactly(1, 2, 3);
    }

    @Test
    void rowsThatAProceduresCommitFreesAreNotHandedOver() throws SQLException {
        assumeTrue(setup.server().isMySql());
        Client direct = new Client(database.connectDirectly(), true);
        direct.run("CREATE PROCEDURE idle() DO 1");
        direct.run("CREATE PROCEDURE done() COMMIT");
        Client a = worker();
        ResultSet cursor = a.open(10, Client.CLAIM);
        a.connection.prepareCall("{call idle()}").execute();
        assertThat(cursor.next()).isTrue();
        a.connection.prepareCall("{call done()}").execute();
        assertThat(failure(cursor::next).getErrorCode()).isEqualTo(1002);
        a.commit();
        assertThat(stranger().claim(0)).containsExactly(1, 2, 3);
    }

    @Test
    void ddlThatTheServerDoesNotCommitLosesNoEarlierWork() throws SQLException {
        assumeTrue(on(Server.H2));
        admin.run("CREATE SEQUENCE ids");
        Client a = worker();
        a.finish(1);
        a.run("ALTER SEQUENCE ids INCREMENT BY 2");
        assertThat(a.claim(1)).containsExactly(2);
        a.commit();
        assertThat(admin.ids("SELECT id FROM jobs WHERE runs = 1")).containsExactly(1);
    }

    @Test
    void aRollbackBySqliteItselfIsReported() throws SQLException {
        assumeTrue(on(Server.SQLITE));
        Client a = worker("source=target");
        a.finish(a.claim(1).get(0));
        assertThat(failure(() -> a.run("INSERT INTO jobs VALUES (2, 'R', 0, 0)"))
                        .getSQLState())
                .isNotEqualTo("40001");
        assertThat(failure(() -> a.run("INSERT OR ROLLBACK INTO jobs VALUES (2, 'R', 0, 0)"))
                        .getSQLState())
                .isEqualTo("40001");
        a.finish(3);
        a.rollback();
        assertThat(stranger().claim(0)).containsExactly(1, 2, 3);
    }

    @Test
    void aQueryTimeoutDoesNotShortenLaterWaitsForSqlitesWriteLock() throws SQLException {
        assumeTrue(on(Server.SQLITE));
        Client a = worker();
        try (PreparedStatement claim = a.prepare(Client.CLAIM)) {
            claim.setQueryTimeout(1);
            assertThat(claim.executeQuery().next()).isTrue();
        }
        assertThat(a.ids("PRAGMA busy_timeout")).containsExactly(60_000);
    }

    @Test
    void aRowLimitInTheUrlMakesNoFalseEmpty() throws SQLException {
        assumeTrue(on(Server.MYSQL57, Server.MYSQL84));
        assertThat(stranger().claim(2)).containsExactly(1, 2);
        try (Client a = new Client(
                DriverManager.getConnection(TestDatabase.throughDriver(database.url) + "&maxRows=1"), false)) {
            assertThat(a.claim(1)).containsExactly(3);
        }
    }

    @Test
    void sideConnectionsFollowSetSchemaToo() throws Exception {
        assumeTrue(on(Server.MYSQL57, Server.MYSQL84));
        try (TestDatabase other = setup.server().newDatabase();
                Client a = new Client(
                        DriverManager.getConnection(TestDatabase.throughDriver(other.url) + "&databaseTerm=SCHEMA"),
                        false)) {
            a.connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            a.connection.setSchema(database.name);
            assertThat(a.claim(1)).containsExactly(1);
        }
    }
}
