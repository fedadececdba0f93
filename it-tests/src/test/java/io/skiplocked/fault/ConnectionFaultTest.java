package io.skiplocked.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.contract.Setup;
import io.skiplocked.server.LoopbackProxy;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A connection breaks at every round trip of a job, and the world changes under a session. */
@ParameterizedClass(name = "{0}", allowZeroInvocations = true)
@MethodSource("setups")
class ConnectionFaultTest extends Fixture {
    @Parameter
    Setup setup;

    static Stream<Setup> setups() {
        return Server.chosen(Server.MYSQL57, Server.MYSQL84, Server.POSTGRES).stream()
                .flatMap(server -> Stream.of(new Setup(server, false), new Setup(server, true)));
    }

    @BeforeEach
    void createQueue() throws SQLException {
        open(setup.server().newDatabase());
        createJobs(0);
        if (setup.leased()) {
            installLease(admin.connection, "jobs");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBrokenRoundTripIsAnErrorAndNeverLosesOrRepeatsAJob(LoopbackProxy.Fault fault) throws Exception {
        Client rescuer = stranger();
        int failures = 0;
        boolean reached = true;
        for (int trip = 1; reached; trip++) {
            addJobs(2 * trip, 2 * trip + 1);
            try (LoopbackProxy proxy = new LoopbackProxy(database.url);
                    Client victim = through(proxy)) {
                work(victim);
                int before = proxy.requests();
                proxy.spoil(trip, fault);
                try {
                    work(victim);
                } catch (SQLException e) {
                    failures++;
                }
                reached = proxy.requests() - before >= trip;
                // The real driver's close() rolls back, and throws if the link is broken.
                victim.connection.abort(Runnable::run);
            }
            eventually(() -> {
                for (int id : rescuer.claim(2)) {
                    rescuer.finish(id);
                }
                rescuer.commit();
                return admin.ids("SELECT id FROM jobs WHERE state = 'R'").isEmpty();
            });
        }
        assertThat(failures).isGreaterThanOrEqualTo(3);
        assertThat(admin.ids("SELECT DISTINCT runs FROM jobs")).containsExactly(1);
    }

    @Test
    void aCachedPlanSurvivesAnAlteredTableAndADroppedOneIsAnError() throws SQLException {
        addJobs(1, 2);
        Client a = worker();
        String claim =
                "SELECT * FROM jobs WHERE state = 'R' ORDER BY id FETCH FIRST 1 ROWS ONLY FOR UPDATE SKIP LOCKED";
        assertThat(a.rows(claim)).containsExactly("1|R|1|0");
        a.rollback();
        Client dba = new Client(database.connectDirectly(), true);
        dba.run("ALTER TABLE jobs DROP COLUMN weight");
        assertThat(retried(a, claim)).containsExactly("1|R|0");
        a.rollback();
        dba.run("DROP TABLE jobs");
        assertThat(failure(() -> a.rows(claim)).getSQLState()).startsWith("42");
    }

    @Test
    void aConnectionThatGoesBackToItsPoolMidJobFreesItsRows() throws SQLException {
        addJobs(1, 1);
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(TestDatabase.throughDriver(database.url));
            try (Client careless = new Client(pool.getConnection(), false)) {
                careless.finish(careless.claim(1).get(0));
            }
            assertThat(stranger().claim(1)).containsExactly(1);
        }
    }

    @Test
    void aUserWhoMayOnlyReadAndWriteRowsCanClaim() throws SQLException {
        assumeTrue(setup.server().isMySql());
        addJobs(1, 2);
        Client dba = new Client(database.connectDirectly(), true);
        dba.run("CREATE USER " + database.name);
        dba.run("GRANT SELECT, INSERT, UPDATE, DELETE ON " + database.name + ".* TO " + database.name);
        String url = TestDatabase.throughDriver(database.url).replace("user=root", "user=" + database.name);
        try (Client clerk = new Client(DriverManager.getConnection(url), false)) {
            outsider().lock(1);
            work(clerk);
            assertThat(admin.ids("SELECT id FROM jobs WHERE runs = 1")).containsExactly(2);
        } finally {
            dba.run("DROP USER " + database.name);
        }
    }

    @Test
    void aTableWithoutTransactionsIsRefused() throws SQLException {
        assumeTrue(setup.server().isMySql());
        new Client(database.connectDirectly(), true).run("CREATE TABLE old (id INT PRIMARY KEY) ENGINE = MyISAM");
        assertRefused(() -> worker().ids("SELECT id FROM old FOR UPDATE SKIP LOCKED"), "InnoDB");
    }

    /** The first try after a change may fail, but never gives a wrong answer. */
    private static List<String> retried(Client client, String sql) throws SQLException {
        try {
            return client.rows(sql);
        } catch (SQLException e) {
            client.rollback();
            return client.rows(sql);
        }
    }

    private Client through(LoopbackProxy proxy) throws SQLException {
        String timeout = setup.server().isMySql() ? "&socketTimeout=1000" : "&socketTimeout=1";
        return new Client(
                DriverManager.getConnection(
                        TestDatabase.throughDriver(proxy.url() + timeout), TestDatabase.properties("lease.time=1s")),
                false);
    }

    private static void work(Client client) throws SQLException {
        List<Integer> ids = client.claim(1);
        assertThat(ids).as("a claim that did not fail, with a free job waiting").hasSize(1);
        client.finish(ids.get(0));
        client.commit();
    }
}
