package io.skiplocked.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.contract.WorkerProcess;
import io.skiplocked.server.Galera;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(300)
class GaleraTest extends Fixture {
    private static final int JOBS = 10_000;
    private static final int WORKERS = 12;

    private static Galera cluster;

    private final Queue<Integer> handedOut = new ConcurrentLinkedQueue<>();

    @BeforeAll
    @Timeout(300)
    static void startCluster() throws Exception {
        assumeFalse(Server.chosen(Server.MARIADB1011).isEmpty());
        cluster = new Galera();
    }

    @AfterAll
    static void stopCluster() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @BeforeEach
    void openDatabase() throws SQLException {
        open(cluster.nodes.get(0).newDatabase());
        admin.run("SET wsrep_sync_wait = 1");
    }

    @Test
    void withoutTheColumnANodeRefusesToClaim() throws SQLException {
        createJobs(1);
        assertRefused(() -> worker().claim(1), "Galera");
        assertRefused(() -> worker("strategy=native").claim(1), "Galera");
    }

    @Test
    void eachJobIsHandedOutOnceAcrossThreeNodes() throws Exception {
        for (Future<Boolean> worker : startWorkers()) {
            worker.get();
        }
        assertThat(handedOut).hasSize(JOBS).doesNotHaveDuplicates();
        assertThat(admin.rows("SELECT runs, COUNT(*) FROM jobs GROUP BY runs")).containsExactly("1|" + JOBS);
    }

    @Test
    void aFrozenWorkersRowGoesToAnotherNodeAndCommitsOnce() throws Exception {
        createJobs(1);
        installLease(admin.connection, "jobs");
        try (WorkerProcess frozen = new WorkerProcess(database.url, "lease.time=3s", "hold");
                Client b = onNode(1)) {
            assertThat(frozen.readLine()).isEqualTo("holding 1");
            frozen.signal("STOP");
            eventually(() -> b.claim(1).contains(1));
            b.finish(1);
            b.commit();
            frozen.signal("CONT");
            frozen.proceed();
            assertThat(frozen.readLine()).startsWith("40001");
        }
        assertThat(admin.ids("SELECT runs FROM jobs")).containsExactly(1);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void eachJobCommitsOnceWhenANodeIsKilled() throws Exception {
        List<Future<Boolean>> workers = startWorkers();
        eventually(() -> handedOut.size() > JOBS / 5);
        cluster.nodes.get(2).kill();
        for (int i = 0; i < WORKERS; i++) {
            if (i % 3 == 2) {
                failure(workers.get(i)::get);
            } else {
                workers.get(i).get();
            }
        }
        assertThat(admin.rows("SELECT runs, COUNT(*) FROM jobs GROUP BY runs")).containsExactly("1|" + JOBS);
    }

    private List<Future<Boolean>> startWorkers() throws SQLException {
        createJobs(JOBS);
        installLease(admin.connection, "jobs");
        return IntStream.range(0, WORKERS)
                .mapToObj(i -> inBackground(() -> drain(i % 3)))
                .toList();
    }

    private boolean drain(int node) throws Exception {
        try (Client worker = onNode(node)) {
            while (!worker.claim(1, "SELECT id FROM jobs WHERE state = 'R'").isEmpty()) {
                try {
                    for (int id : worker.claim(2)) {
                        handedOut.add(id);
                        worker.finish(id);
                    }
                    worker.commit();
                } catch (SQLException e) {
                    if (!"40001".equals(e.getSQLState())) {
                        throw e;
                    }
                }
            }
            return true;
        }
    }

    private Client onNode(int node) throws SQLException {
        String url = cluster.nodes.get(node).url();
        try (Client direct =
                new Client(DriverManager.getConnection(url + "&sessionVariables=wsrep_sync_wait=1"), true)) {
            direct.ids("SELECT COUNT(*) FROM " + database.name + ".jobs");
        }
        return new Client(
                DriverManager.getConnection(
                        TestDatabase.throughDriver(url.replace("/?", "/" + database.name + "?")),
                        TestDatabase.properties("lease.time=15s")),
                false);
    }
}
