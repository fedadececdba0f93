package io.skiplocked.benchmark;

import com.zaxxer.hikari.HikariDataSource;
import io.skiplocked.contract.Fixture;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;

/** One process's workers. They connect and try a few jobs first, and then work for a fixed time or until the jobs run low. */
final class Crew implements AutoCloseable {
    private static final Duration LENGTH = Duration.ofSeconds(1);
    private static final int FIRST_JOBS = 2;

    record Order(Server server, String url, Workload load, Way way, int firstKey) implements Serializable {}

    record Report(List<Integer> finished, int timedJobs, long nanos) implements Serializable {}

    final Server server;
    final AtomicInteger nextKey;
    private final Order order;
    private final Workload load;
    private final Queue<Integer> finished = new ConcurrentLinkedQueue<>();
    private final AtomicInteger count = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Worker> workers = new ArrayList<>();
    private final HikariDataSource pool;

    Crew(Order order) throws Exception {
        this.order = order;
        this.server = order.server();
        this.load = order.load();
        this.nextKey = new AtomicInteger(order.firstKey());
        boolean pooled = load.has(Workload.Twist.POOL) || load.has(Workload.Twist.POOL_IN_AUTO_COMMIT);
        this.pool = pooled ? pool() : null;
        for (int i = 0; i < load.workers() / load.processes(); i++) {
            workers.add(pooled ? null : new Worker(this, connect()));
        }
        everyWorker(jobs -> jobs < FIRST_JOBS);
    }

    Report work() throws Exception {
        int before = count.get();
        int most = (Run.READY - 2 * load.workers() * load.batch()) / load.processes();
        long start = System.nanoTime();
        everyWorker(jobs -> System.nanoTime() - start < LENGTH.toNanos() && count.get() < most);
        long nanos = System.nanoTime() - start;
        return new Report(List.copyOf(finished), count.get() - before, nanos);
    }

    private void everyWorker(IntPredicate goesOn) throws Exception {
        List<Callable<Integer>> shifts = new ArrayList<>();
        for (Worker own : workers) {
            shifts.add(() -> {
                int jobs = 0;
                for (; goesOn.test(jobs); jobs++) {
                    try (Connection borrowed = pool == null ? null : pool.getConnection()) {
                        job(pool == null ? own : new Worker(this, borrowed));
                    }
                }
                return jobs;
            });
        }
        for (Future<Integer> shift : threads.invokeAll(shifts)) {
            shift.get();
        }
    }

    private void job(Worker worker) throws SQLException, InterruptedException {
        try {
            List<Integer> ids = order.way().claim(worker, load);
            if (!ids.isEmpty() && load.workMillis() > 0) {
                Thread.sleep(load.workMillis());
            }
            worker.setState(load.has(Workload.Twist.DESTRUCTIVE) ? List.of() : ids, "D");
            worker.connection.commit();
            finished.addAll(ids);
            count.addAndGet(ids.size());
        } catch (SQLException e) {
            if (!"40001".equals(e.getSQLState()) && !e.getMessage().contains("SQLITE_BUSY")) {
                throw e;
            }
            worker.connection.rollback();
        }
    }

    private Connection connect() throws SQLException {
        Connection connection = DriverManager.getConnection(url(), options());
        if (server != Server.SQLITE) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
        return connection;
    }

    private String url() {
        return order.way() == Way.DRIVER ? TestDatabase.throughDriver(order.url()) : order.url();
    }

    private Properties options() {
        Properties options = new Properties();
        if (order.way() == Way.DRIVER) {
            options.putAll(TestDatabase.properties(load.options().toArray(String[]::new)));
        } else if (server == Server.SQLITE) {
            options.put("busy_timeout", "60000");
        }
        return options;
    }

    private HikariDataSource pool() throws Exception {
        HikariDataSource opened = new HikariDataSource();
        opened.setJdbcUrl(url());
        opened.setDataSourceProperties(options());
        opened.setMaximumPoolSize(load.workers());
        opened.setAutoCommit(load.has(Workload.Twist.POOL_IN_AUTO_COMMIT));
        opened.setTransactionIsolation(server == Server.SQLITE ? null : "TRANSACTION_READ_COMMITTED");
        opened.getConnection().close();
        Fixture.eventually(() -> opened.getHikariPoolMXBean().getIdleConnections() == load.workers());
        return opened;
    }

    @Override
    public void close() throws SQLException {
        threads.shutdownNow();
        if (pool != null) {
            pool.close();
            return;
        }
        for (Worker worker : workers) {
            worker.connection.close();
        }
    }
}
