package io.skiplocked.benchmark;

import static java.util.stream.Collectors.joining;

import com.zaxxer.hikari.HikariDataSource;
import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.server.LoopbackProxy;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** One way on one workload, on a fresh table, for a fixed time or until the jobs run low. */
final class Run {
    private static final int READY = 20_000;
    private static final int FINISHED_FIRST = 50_000;
    private static final Duration LENGTH = Duration.ofMillis(1500);

    final TestDatabase database;
    final AtomicInteger nextKey = new AtomicInteger();

    private final Workload load;
    private final Way way;
    private final Set<Integer> finished = ConcurrentHashMap.newKeySet();
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    Run(TestDatabase database, Workload load, Way way) {
        this.database = database;
        this.load = load;
        this.way = way;
    }

    /** Jobs a second. It fails if any job ran twice. */
    double measure() throws Exception {
        fill();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Callable<Long>> workers = workers();
            long start = System.nanoTime();
            long end = start;
            for (Future<Long> worker : threads.invokeAll(workers)) {
                end = Math.max(end, worker.get());
            }
            return finished.size() * 1e9 / (end - start);
        } finally {
            threads.shutdownNow();
            while (!open.isEmpty()) {
                open.pop().close();
            }
        }
    }

    private List<Callable<Long>> workers() throws Exception {
        String url = database.url;
        if (load.has(Workload.Twist.DELAY)) {
            LoopbackProxy proxy = keep(new LoopbackProxy(url));
            proxy.delay(Duration.ofMillis(1));
            url = proxy.url();
        }
        boolean pooled = load.has(Workload.Twist.POOL) || load.has(Workload.Twist.POOL_IN_AUTO_COMMIT);
        HikariDataSource pool = pooled ? pool(url) : null;
        List<Callable<Long>> workers = new ArrayList<>();
        for (int i = 0; i < load.workers(); i++) {
            Worker own = pooled ? null : new Worker(this, keep(connect(url, i % load.instances())));
            workers.add(() -> {
                long deadline = System.nanoTime() + LENGTH.toNanos();
                while (System.nanoTime() < deadline && finished.size() < READY - 2 * load.workers() * load.batch()) {
                    try (Connection borrowed = pooled ? pool.getConnection() : null) {
                        job(pooled ? new Worker(this, borrowed) : own);
                    }
                }
                return System.nanoTime();
            });
        }
        return workers;
    }

    private void job(Worker worker) throws SQLException, InterruptedException {
        try {
            List<Integer> ids = way.claim(worker, load);
            if (!ids.isEmpty() && load.workMillis() > 0) {
                Thread.sleep(load.workMillis());
            }
            worker.setState(load.has(Workload.Twist.DESTRUCTIVE) ? List.of() : ids, "D");
            worker.connection.commit();
            for (int id : ids) {
                if (!finished.add(id)) {
                    throw new IllegalStateException(way + " ran job " + id + " twice");
                }
            }
        } catch (SQLException e) {
            if (!"40001".equals(e.getSQLState()) && !e.getMessage().contains("SQLITE_BUSY")) {
                throw e;
            }
            worker.connection.rollback();
        }
    }

    private Connection connect(String url, int instance) throws SQLException {
        Connection connection = DriverManager.getConnection(
                way == Way.DRIVER ? TestDatabase.throughDriver(url) : url, options(instance));
        if (database.server != Server.SQLITE) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
        return connection;
    }

    private Properties options(int instance) {
        Properties options = TestDatabase.properties(load.options().toArray(String[]::new));
        options.put("skiplocked.worker", "instance" + instance);
        if (way != Way.DRIVER) {
            options.clear();
        }

        if (way != Way.DRIVER && database.server == Server.SQLITE) {
            options.put("busy_timeout", "60000");
        }
        return options;
    }

    private HikariDataSource pool(String url) throws Exception {
        HikariDataSource pool = keep(new HikariDataSource());
        pool.setJdbcUrl(way == Way.DRIVER ? TestDatabase.throughDriver(url) : url);
        pool.setMaximumPoolSize(load.workers());
        pool.setAutoCommit(load.has(Workload.Twist.POOL_IN_AUTO_COMMIT));
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        pool.getConnection().close();
        Fixture.eventually(() -> pool.getHikariPoolMXBean().getIdleConnections() == load.workers());
        return pool;
    }

    private void fill() throws SQLException {
        int done = load.table() == Workload.Table.BACKLOG ? FINISHED_FIRST : 0;
        nextKey.set(done + 1);
        try (Client client = new Client(DriverManager.getConnection(database.url), true)) {
            client.run("DROP TABLE IF EXISTS jobs");
            client.run("CREATE TABLE jobs (id INTEGER PRIMARY KEY, state CHAR(1) NOT NULL, weight INT NOT NULL, run_at "
                    + (database.server.isMySql() ? "DATETIME(6)" : "TIMESTAMP")
                    + " NOT NULL, body VARCHAR(100) NOT NULL)");
            Random weights = new Random(1);
            for (int from = 1; from <= done + READY; from += 2000) {
                client.run(IntStream.range(from, from + 2000)
                        .mapToObj(id -> "(" + id + ",'" + (id <= done ? "D" : "R") + "'," + weights.nextInt(100)
                                + ",'2020-01-01 00:00:00','" + "x".repeat(100) + "')")
                        .collect(joining(",", "INSERT INTO jobs VALUES ", "")));
            }
            if (load.table() == Workload.Table.INDEXED) {
                client.run("CREATE INDEX jobs_by_state ON jobs (state, id)");
            }
            if (way == Way.DRIVER && load.has(Workload.Twist.LEASE)) {
                try (Connection installer = database.connect()) {
                    Fixture.installLease(installer, "jobs");
                }
            }
            client.run(database.server.isMySql() ? "ANALYZE TABLE jobs" : "ANALYZE jobs");
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        open.push(resource);
        return resource;
    }
}
