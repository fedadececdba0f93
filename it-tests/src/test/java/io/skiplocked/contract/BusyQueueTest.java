package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.database.MySql;
import io.skiplocked.server.LoopbackProxy;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Once a queue has been busy, a claim may scan and take in one statement. The promises hold all the same. */
class BusyQueueTest extends Contract {
    private static final int WARM_UP = 20;

    @Test
    void heldRowsArePassedOverAndNewOnesComeInTheirPlace() throws SQLException {
        needsRowLocks();
        createJobs(0);
        addJobs(10, 60);
        Client a = busy(worker(), Client.CLAIM);
        assertThat(stranger().claim(20)).startsWith(10).endsWith(29);
        Client outsider = outsider().lock(30);
        assertThat(a.claim(1)).containsExactly(31);
        a.rollback();
        addJobs(5, 5);
        assertThat(a.claim(1)).containsExactly(5);
        outsider.rollback();
        assertThat(stranger().claim(2)).containsExactly(30, 31);
        assertThat(a.claim(2)).containsExactly(5, 32);
    }

    @Test
    void aShortResultMeansThatNothingElseIsFree() throws SQLException {
        createJobs(40);
        Client a = busy(worker(), Client.CLAIM);
        assertThat(stranger().claim(38)).hasSize(38);
        assertThat(a.claim(5)).containsExactly(39, 40);
        assertThat(worker().claim(1)).isEmpty();
    }

    @Test
    void labelsThatHideColumnsDoNotChangeTheOrder() throws SQLException {
        createJobs(0);
        admin.run("INSERT INTO jobs VALUES (1, 'R', 9, 0), (2, 'R', 8, 0), (3, 'R', 7, 0)");
        String byLabel = "SELECT id AS weight, weight AS id FROM jobs ORDER BY id FOR UPDATE SKIP LOCKED";
        String byPosition = "SELECT id AS weight, weight AS id FROM jobs ORDER BY 1 FOR UPDATE SKIP LOCKED";
        Client a = busy(busy(worker(), byLabel), byPosition);
        assertThat(a.claim(1, byLabel)).containsExactly(3);
        a.rollback();
        assertThat(a.claim(1, byPosition)).containsExactly(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT(6) ZEROFILL | 7
            BIGINT UNSIGNED | 18446744073709551615
            TINYINT(1) | -7
            DECIMAL(38,0) | -99999999999999999999999999999999999999
            DECIMAL(50,0) | 99999999999999999999999999999999999999999999999999
            """)
    void theServerNamesARowAsTheDriverDoes(String type, String key) throws SQLException {
        assumeTrue(on(Server.MYSQL57, Server.MARIADB102) && !setup.leased());
        Client direct = new Client(database.connectDirectly(), true);
        direct.run("CREATE TABLE things (id " + type + " PRIMARY KEY, n INT)");
        direct.run("INSERT INTO things VALUES (" + key + ", 1)");
        String claim = "SELECT n FROM things ORDER BY id FOR UPDATE SKIP LOCKED";
        assertThat(busy(worker(), claim).claim(1, claim)).containsExactly(1);
        long waits = MySql.rowLockWaits(direct.connection);
        assertThat(stranger().claim(1, claim)).isEmpty();
        assertThat(MySql.rowLockWaits(direct.connection)).isEqualTo(waits);
    }

    @Test
    void nobodyWaitsForTheRowsOfALongCursor() throws SQLException {
        assumeTrue(on(Server.MYSQL57, Server.MARIADB102) && !setup.leased());
        createJobs(2550);
        Client busy = busy(stranger(), Client.CLAIM);
        Client reader = worker();
        assertThat(reader.claim(2500)).hasSize(2500);
        long waits = MySql.rowLockWaits(admin.connection);
        assertThat(busy.claim(1)).containsExactly(2501);
        assertThat(stranger().claim(2)).containsExactly(2502, 2503);
        assertThat(reader.claim(0)).hasSize(2547);
        assertThat(MySql.rowLockWaits(admin.connection)).isEqualTo(waits);
        reader.commit();
        assertThat(stranger().claim(0)).hasSize(2547);
    }

    @Test
    void aClaimFromAfarTakesAsFewRoundTripsAsItsLocksAllow() throws Exception {
        assumeTrue(on(Server.MYSQL57, Server.MYSQL84, Server.POSTGRES) && !setup.leased());
        createJobs(3);
        try (LoopbackProxy proxy = new LoopbackProxy(database.url);
                Client far = new Client(DriverManager.getConnection(TestDatabase.throughDriver(proxy.url())), false)) {
            proxy.delay(Duration.ofMillis(2));
            eventually(() -> {
                far.rollback();
                int before = proxy.requests();
                assertThat(far.claim(1)).containsExactly(1);
                return proxy.requests() - before == (on(Server.MYSQL57) ? 2 : 1);
            });
        }
    }

    private static Client busy(Client client, String claim) throws SQLException {
        for (int i = 0; i < WARM_UP; i++) {
            assertThat(client.claim(1, claim)).hasSize(1);
            client.rollback();
        }
        return client;
    }
}
