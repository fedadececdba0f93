package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.server.Server;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ProcessesTest extends Contract {

    @Test
    @Timeout(300)
    void tenThousandJobsRunOnceEachUnderRollbacksAndAnOutsideLocker() throws Exception {
        // HSQLDB sorts every ready row for each scan, so its time grows with the square of the queue.
        int jobs = on(Server.HSQLDB) ? 1_000 : 10_000;
        createJobs(jobs);
        AtomicBoolean running = new AtomicBoolean(true);
        Client outsider = outsider();
        Future<Integer> locks = inBackground(() -> lockAtTheHead(outsider, running));
        try (WorkerProcess first =
                        new WorkerProcess(database.urlForOtherProcess(), "worker=first", "drain", "16", "1");
                WorkerProcess second =
                        new WorkerProcess(database.urlForOtherProcess(), "worker=second", "drain", "16", "2")) {
            assertThat(first.committed() + second.committed()).isEqualTo(jobs);
        } finally {
            running.set(false);
        }
        assertThat(locks.get()).isPositive();
        assertThat(admin.rows("SELECT runs, COUNT(*) FROM jobs GROUP BY runs")).containsExactly("1|" + jobs);
    }

    @Test
    void theDeathOfAProcessFreesItsRows() throws Exception {
        createJobs(1);
        Client b = worker();
        try (WorkerProcess doomed = new WorkerProcess(database.urlForOtherProcess(), "lease.time=1s", "hold")) {
            assertThat(doomed.readLine()).isEqualTo("holding 1");
            assertThat(b.claim(1)).isEmpty();
        }
        eventually(() -> b.claim(1).contains(1));
    }

    private static int lockAtTheHead(Client outsider, AtomicBoolean running) throws Exception {
        Random random = new Random(3);
        int locks = 0;
        while (running.get()) {
            int head =
                    outsider.ids("SELECT MIN(id) FROM jobs WHERE state = 'R'").get(0);
            outsider.rollback();
            try {
                outsider.lock(head + random.nextInt(80));
                locks++;
            } catch (SQLException e) {
                assertThat(e.getMessage()).containsAnyOf("eadlock", "SQLITE_BUSY");
            }
            Thread.sleep(random.nextInt(10));
            outsider.rollback();
            Thread.sleep(10);
        }
        return locks;
    }
}
