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
