package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.database.MySql;
import io.skiplocked.server.LoopbackProxy;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Once a queue has been busy, a claim may scan and take in one statement. The promises hold all the same. */
class BusyQueueTest extends Contract {
    private static final int WARM_UP = 20;

    private final List<AutoCloseable> distant = new ArrayList<>();

    @AfterEach
    void closeDistant() throws Exception {
        for (AutoCloseable each : distant) {
            each.close();
        }
    }

    @ParameterizedTest(name = "from afar: {0}")
    @ValueSource(booleans = {false, true})
    void heldRowsArePassedOverAndNewOnesComeInTheirPlace(boolean far) throws Exception {
        needsRowLocks();
        createJobs(0);
        addJobs(10, 60);
        Client a = (far ? farWorker(newProxy()) : worker()).busy(Client.CLAIM);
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

    @ParameterizedTest(name = "from afar: {0}")
    @ValueSource(booleans = {false, true})
    void aShortResultMeansThatNothingElseIsFree(boolean far) throws Exception {
        createJobs(40);
        Client a = (far ? farWorker(newProxy()) : worker()).busy(Client.CLAIM);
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
        Client a = worker().busy(byLabel).busy(byPosition);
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
    void theServerNamesARowAsTheDriverDoes(String type, String key) throws Exception {
        assumeTrue(on(Server.MYSQL57, Server.MARIADB102) && !setup.leased());
        Client direct = new Client(database.connectDirectly(), true);
        direct.run("CREATE TABLE things (id " + type + " PRIMARY KEY, n INT)");
        direct.run("INSERT INTO things VALUES (" + key + ", 1)");
        String claim = "SELECT n FROM things ORDER BY id FOR UPDATE SKIP LOCKED";
        assertThat(farWorker(newProxy()).busy(claim).claim(1, claim)).containsExactly(1);
        long waits = MySql.rowLockWaits(direct.connection);
        assertThat(stranger().claim(1, claim)).isEmpty();
        assertThat(MySql.rowLockWaits(direct.connection)).isEqualTo(waits);
    }

    @Test
    void nobodyWaitsForTheRowsOfALongCursor() throws SQLException {
        assumeTrue(on(Server.MYSQL57, Server.MARIADB102) && !setup.leased());
        createJobs(2550);
        Client busy = contending(stranger());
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
    void aLoneWorkerLocksOnlyTheRowThatItSortedToTheTop() throws SQLException {
        createJobs(5);
        String heaviest = "SELECT id FROM jobs WHERE state = 'R' ORDER BY weight DESC FOR UPDATE SKIP LOCKED";
        Client a = worker().busy(heaviest);
        Client b = stranger().busy(heaviest);
        assertThat(a.claim(1, heaviest)).containsExactly(5);
        assertThat(b.claim(1, heaviest)).containsExactly(4);
        assertThat(stranger().claim(0)).containsExactly(1, 2, 3);
    }

    @Test
    void aTemporaryTableCanBeBusyToo() throws SQLException {
        assumeTrue(setup.server().isMySql() && !setup.leased());
        Client a = worker("source=target");
        a.run("CREATE TEMPORARY TABLE jobs (id INT PRIMARY KEY, state CHAR(1), runs INT, KEY (state))");
        a.run("INSERT INTO jobs VALUES (1, 'D', 0), (2, 'R', 0), (3, 'R', 0)");
        a.commit();
        a.connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        assertThat(a.busy(Client.CLAIM).claim(5)).containsExactly(2, 3);
    }

    @Test
    void aLoneWorkerInRandomOrderLocksOneRow() throws SQLException {
        createJobs(8);
        String any = "SELECT id FROM jobs ORDER BY DBMS_RANDOM.VALUE FOR UPDATE SKIP LOCKED";
        Client a = worker().busy(any);
        Client b = stranger();
        for (int i = 0; i < WARM_UP; i++) {
            assertThat(a.claim(1, any)).hasSize(1);
            assertThat(b.claim(0)).hasSize(7);
            a.rollback();
            b.rollback();
        }
        assertThat(a.connection.nativeSQL(any)).doesNotContain("= (SELECT jobs.`id` FROM jobs ORDER BY");
    }

    @ParameterizedTest(name = "prepared on the server: {0}")
    @ValueSource(booleans = {true, false})
    void aNameThatIsTakenWithItsRowIsAskedFirstAndTakenOnce(boolean onServer) throws SQLException {
        assumeTrue(on(Server.MYSQL57) && !setup.leased());
        createJobs(3);
        String url = TestDatabase.throughDriver(database.url) + "&useServerPrepStmts=" + onServer;
        try (Client a = new Client(DriverManager.getConnection(url), false)) {
            Client b = stranger();
            assertThat(b.claim(1)).containsExactly(1);
            long waits = MySql.rowLockWaits(admin.connection);
            assertThat(a.claim(1)).containsExactly(2);
            assertThat(MySql.rowLockWaits(admin.connection)).isEqualTo(waits);
            a.commit();
            b.commit();
            for (int i = 0; i < WARM_UP; i++) {
                assertThat(a.claim(1)).containsExactly(1);
                a.commit();
            }
            Client outsider = outsider().lock(1);
            assertThat(a.claim(1)).containsExactly(2);
            outsider.rollback();
            assertThat(b.claim(0)).containsExactly(1, 3);
        }
    }

    @Test
    void aClaimFromAfarTakesAsFewRoundTripsAsItsLocksAllow() throws Exception {
        assumeTrue(on(Server.MYSQL57, Server.MYSQL84, Server.POSTGRES) && !setup.leased());
        createJobs(3);
        LoopbackProxy proxy = newProxy();
        Client far = farWorker(proxy);
        eventually(() -> {
            far.rollback();
            int before = proxy.requests();
            assertThat(far.claim(1)).containsExactly(1);
            return proxy.requests() - before == (on(Server.MYSQL57) ? 2 : 1);
        });
    }

    @ParameterizedTest(name = "by {0}")
    @CsvSource({"id, 1, 3", "id, 3, 5000", "id DESC, 5000, 3", "weight, 1, 5000"})
    void aRowThatIsFinishedAsItIsFoundGivesWayToTheNext(String order, int first, int next) throws Exception {
        assumeTrue(on(Server.MYSQL57, Server.MARIADB102));
        createJobs(0);
        admin.run("INSERT INTO jobs VALUES (1, 'R', 0, 0), (2, 'D', 1, 0), (3, 'R', 9, 0), (5000, 'R', 5, 0)");
        admin.run("DELETE FROM jobs WHERE id = 1 AND 3 = ?", first);
        String claim = Client.CLAIM.replace("BY id", "BY " + order);
        LoopbackProxy proxy = newProxy();
        Client far = farWorker(proxy).busy(claim);
        proxy.before(2, () -> admin.finish(first));
        assertThat(far.claim(1, claim)).containsExactly(next);
        admin.run("UPDATE jobs SET state = 'R' WHERE id = ?", first);
        assertThat(stranger().claim(0)).contains(first).doesNotContain(next);
    }

    private LoopbackProxy newProxy() throws IOException {
        assumeTrue((setup.server().isMySql() || on(Server.POSTGRES)) && !setup.leased());
        LoopbackProxy proxy = new LoopbackProxy(database.url);
        distant.add(proxy);
        proxy.delay(Duration.ofMillis(2));
        return proxy;
    }

    /** With a distant server, every busy claim scans and takes in one statement. */
    private Client farWorker(LoopbackProxy proxy) throws SQLException {
        Client far = new Client(DriverManager.getConnection(TestDatabase.throughDriver(proxy.url())), false);
        distant.add(0, far);
        return far;
    }

    /** Makes a worker expect rivals in other processes. */
    private Client contending(Client client) throws SQLException {
        Client rival = stranger();
        assertThat(rival.claim(WARM_UP)).hasSize(WARM_UP);
        client.busy(Client.CLAIM);
        rival.rollback();
        return client;
    }
}
