package io.skiplocked.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.contract.WorkerProcess;
import io.skiplocked.server.LocalServer;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a MySQL 5.7 of the test's own: a crash, and unfriendly settings. */
class ServerFaultTest extends Fixture {
    @BeforeEach
    void onlyWithItsServer() {
        assumeFalse(Server.chosen(Server.MYSQL57).isEmpty());
    }

    @ParameterizedTest(name = "leased: {0}")
    @ValueSource(booleans = {false, true})
    void afterACrashTheOpenJobFailsAndRunsOnce(boolean leased) throws Exception {
        onOwnServer(server -> {
            if (leased) {
                installLease(admin.connection, "jobs");
            }
            Client before = worker("lease.time=1s");
            before.finish(before.claim(1).get(0));
            server.kill();
            server.start();
            assertThat(failure(before::commit).getSQLState()).matches("(08|40).*");
            Client after = worker("lease.time=1s");
            eventually(() -> after.claim(1, "SELECT id FROM jobs WHERE id = 1 FOR UPDATE SKIP LOCKED")
                    .contains(1));
            assertThat(WorkerProcess.drain(after, new Random(1))).isEqualTo(3);
            assertThat(outsider().ids("SELECT runs FROM jobs")).containsExactly(1, 1, 1);
        });
    }

    @Test
    void skippingKeepsEarlierWorkWhereATimeoutRollsTransactionsBack() throws Exception {
        onOwnServer(
                server -> {
                    outsider().lock(1);
                    Client a = worker();
                    a.finish(3);
                    assertThat(a.claim(1)).containsExactly(2);
                    a.commit();
                    assertThat(admin.ids("SELECT id FROM jobs WHERE runs = 1")).containsExactly(3);
                },
                "--innodb-rollback-on-timeout=ON");
    }

    @Test
    void aServerThatCannotWriteInReadCommittedIsRefusedAtConnect() throws Exception {
        try (LocalServer server =
                        Server.MYSQL57.launch("--log-bin=binlog", "--server-id=1", "--binlog-format=STATEMENT");
                TestDatabase own = server.newDatabase()) {
            assertRefused(own::connect, "binlog_format");
        }
    }

    @Test
    void aKeyInAnHourThatTheTimeZoneRepeatsIsRefusedRatherThanNeverFound() throws Exception {
        onOwnServer(server -> {
            Client dba = new Client(database.connectDirectly(), true);
            dba.run("INSERT INTO mysql.time_zone VALUES (1, 'N')");
            dba.run("INSERT INTO mysql.time_zone_name VALUES ('Seasons', 1)");
            dba.run("INSERT INTO mysql.time_zone_transition_type VALUES (1, 0, 0, 0, 'W'), (1, 1, 3600, 1, 'S')");
            dba.run("INSERT INTO mysql.time_zone_transition VALUES (1, 1000000000, 1), (1, 1600000000, 0)");
            dba.run("SET time_zone = '+00:00'");
            dba.run(
                    "CREATE TABLE notes (id INT, made TIMESTAMP DEFAULT CURRENT_TIMESTAMP, body TEXT, PRIMARY KEY (id, made))");
            dba.run(
                    "INSERT INTO notes (id, made) VALUES (1, FROM_UNIXTIME(1599999000)), (2, FROM_UNIXTIME(1600001000))");
            String claim = "SELECT id FROM notes FOR UPDATE SKIP LOCKED";
            Client a = worker();
            a.run("SET time_zone = 'Seasons'");
            assertRefused(() -> a.ids(claim), "time zone");
            a.run("SET time_zone = '+01:00'");
            assertThat(a.ids(claim)).containsExactly(1, 2);
        });
    }

    @Test
    void aServerThatIsStarvedOfProcessorTimeGivesEveryRowInOrder() throws Exception {
        onOwnServer(server -> {
            addJobs(4, 150);
            Client a = worker();
            Client watcher = new Client(database.connectDirectly(), true);
            String firedTimers = "SHOW GLOBAL STATUS LIKE 'Max_execution_time_exceeded'";
            List<String> before = watcher.rows(firedTimers);
            try (AutoCloseable starving = server.starve()) {
                for (int id = 1; id <= 150 || watcher.rows(firedTimers).equals(before); id++) {
                    addJobs(id + 150, id + 150);
                    assertThat(a.claim(3)).containsExactly(id, id + 1, id + 2);
                    a.finish(id);
                    a.commit();
                }
            }
            assertThat(admin.ids("SELECT DISTINCT runs FROM jobs WHERE state = 'D'"))
                    .containsExactly(1);
        });
    }

    private void onOwnServer(ThrowingConsumer<LocalServer> test, String... settings) throws SQLException {
        try (LocalServer server = Server.MYSQL57.launch(settings)) {
            open(server.newDatabase());
            createJobs(3);
            assertDoesNotThrow(() -> {
                try (TestDatabase own = database) {
                    test.accept(server);
                } finally {
                    database = null;
                }
            });
        }
    }
}
