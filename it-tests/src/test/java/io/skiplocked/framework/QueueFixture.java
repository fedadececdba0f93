package io.skiplocked.framework;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.zaxxer.hikari.HikariDataSource;
import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Has a library drain a queue on MySQL 5.7 while a session without the driver holds the first job. */
abstract class QueueFixture extends Fixture {
    static final int JOBS = 30;
    static final int WORKERS = 3;

    /** The number of each job, once for every time that it ran. */
    final Queue<Integer> ran = new ConcurrentLinkedQueue<>();

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private Client holder;

    @BeforeEach
    final void openMySql57() throws SQLException {
        assumeFalse(Server.chosen(Server.MYSQL57).isEmpty(), "-Dservers leaves MySQL 5.7 out");
        open(Server.MYSQL57.newDatabase());
    }

    @AfterEach
    final void stopEverything() throws Exception {
        if (holder != null) {
            holder.close();
        }
        while (!started.isEmpty()) {
            started.pop().close();
        }
    }

    /** Has something stopped when the test ends, before whatever was started earlier. */
    final void stopAtEnd(AutoCloseable stop) {
        started.push(stop);
    }

    /** A pool on the driver's URL. Options read {@code source=oracle&rownum=unlocked}. */
    final DataSource pool(String options) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(TestDatabase.throughDriver(database.url) + ("&" + options).replace("&", "&skiplocked."));
        stopAtEnd(pool::close);
        return pool;
    }

    /** Locks one row from outside the driver. The condition must name its whole key, or MySQL locks more. */
    final void holdFirstJob(String table, String key, Object... binds) throws SQLException {
        holder = outsider();
        assertThat(holder.rows("SELECT 1 FROM " + table + " WHERE " + key + " FOR UPDATE", binds))
                .hasSize(1);
    }

    final void releaseFirstJob() throws SQLException {
        holder.rollback();
    }

    final void assertEachRanOnceFrom(int first) {
        assertThat(ran)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(first, JOBS).boxed().toList());
    }

    /** For a library without threads of its own. The step finishes one job in a transaction, if it gets one. */
    final void assertDrainsAroundFirstJob(Callable<Optional<Integer>> step) throws Exception {
        drain(step);
        assertEachRanOnceFrom(2);
        releaseFirstJob();
        drain(step);
        assertEachRanOnceFrom(1);
    }

    /** Runs the workers side by side, each until it finds no job. */
    final void drain(Callable<Optional<Integer>> step) throws Exception {
        List<Future<?>> workers = new ArrayList<>();
        for (int i = 0; i < WORKERS; i++) {
            workers.add(inBackground(() -> {
                for (Optional<Integer> job = step.call(); job.isPresent(); job = step.call()) {
                    ran.add(job.get());
                }
                return null;
            }));
        }
        for (Future<?> worker : workers) {
            worker.get();
        }
    }
}
