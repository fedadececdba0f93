package io.skiplocked.benchmark;

import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.database.Queries;
import io.skiplocked.server.LoopbackProxy;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** What is not a rate of jobs: how soon streams wake, what they cost when idle, and what other statements pay. */
final class Costs extends Fixture {
    private static final String STREAM = "SELECT * FROM (DELETE FROM STREAM(jobs) FOR SKIP CONFLICT ACCESS) AS jobs";
    private static final int WAKES = 200;
    private static final int IDLE_STREAMS = 100;
    private static final int IDLE_SECONDS = 4;
    private static final int POLLS = 2000;
    private static final int DRAWS = 100_000;
    private static final int ROUNDS = 1001;
    private static final int CALLS_A_ROUND = 50;

    private interface Call {
        void run(int number) throws SQLException;
    }

    private Costs() {}

    static void report(Server server) throws Exception {
        Costs costs = new Costs();
        costs.open(server.newDatabase());
        try (TestDatabase database = costs.database) {
            costs.createJobs(0);
            Table.start("On " + server, "Figure");
            costs.otherStatements();
            costs.sequences();
            print("A stream gets a row committed in its JVM, p99", "%.1f ms", costs.wake(costs.worker()));
            print("A stream gets a row committed elsewhere, p99", "%.1f ms", costs.wake(costs.outsider()));
            costs.idle();
            costs.addJobs(1, 1);
            print(
                    "The first claim of a new JVM, beyond the bare query",
                    "%.0f ms",
                    FirstClaim.extraMillis(database.url));
            Calls.report(database.url);
        }
    }

    /** From just before the commit to the return of {@code next()}, in milliseconds. The first half warms up. */
    private double wake(Client producer) throws Exception {
        List<Long> nanos = new ArrayList<>();
        Random random = new Random(1);
        try (Client consumer = worker();
                ResultSet stream = consumer.open(1, STREAM)) {
            for (int id = 0; id < 2 * WAKES; id++) {
                Future<Long> woken = blockedInDriver(() -> stream.next() ? System.nanoTime() : 0);
                producer.run("INSERT INTO jobs VALUES (?, 'R', 0, 0)", id);
                Thread.sleep(random.nextInt(20));
                long committed = System.nanoTime();
                producer.commit();
                nanos.add(woken.get() - committed);
                consumer.commit();
            }
        }
        return nanos.stream().skip(WAKES).sorted().toList().get(WAKES * 99 / 100 - 1) / 1e6;
    }

    private void idle() throws Exception {
        try (LoopbackProxy proxy = new LoopbackProxy(database.url)) {
            Callable<Client> connect =
                    () -> new Client(DriverManager.getConnection(TestDatabase.throughDriver(proxy.url())), false);
            Client poller = connect.call();
            poller.claim(1);
            int before = proxy.requests();
            time(number -> poller.claim(1), POLLS);
            print("Round trips of an empty poll", "%.2f", (proxy.requests() - before) / (double) POLLS);
            List<Client> idlers = new ArrayList<>(List.of(poller));
            for (int i = 0; i < IDLE_STREAMS; i++) {
                idlers.add(connect.call());
                blockedInDriver(idlers.get(i + 1).open(1, STREAM)::next);
            }
            before = proxy.requests();
            TimeUnit.SECONDS.sleep(IDLE_SECONDS);
            print("Queries a second of 100 idle streams", "%.0f", (proxy.requests() - before) / (double) IDLE_SECONDS);
            for (Client idler : idlers) {
                idler.close();
            }
        }
    }

    private void otherStatements() throws SQLException {
        Client bare = outsider();
        Client wrapped = worker();
        String sql = "SELECT id, state FROM jobs WHERE id = ";
        print(
                "Time of a prepared query, against the bare driver",
                "%.3fx",
                ratio(prepared(wrapped, sql), prepared(bare, sql)));
        AtomicInteger text = new AtomicInteger();
        print(
                "Time of a text that never repeats, against the bare driver",
                "%.3fx",
                ratio(
                        number -> wrapped.run(sql + text.incrementAndGet()),
                        number -> bare.run(sql + text.incrementAndGet())));
        bare.close();
        wrapped.close();
    }

    private void sequences() throws Exception {
        admin.run("CREATE SEQUENCE ids");
        try (Client bare = outsider();
                Client wrapped = worker()) {
            print(
                    "Time of drawing a sequence value, against a bare `SELECT ?`",
                    "%.3fx",
                    ratio(draw(wrapped), prepared(bare, "SELECT ")));
        }
        print("Sequence values a second, on one connection", "%,.0f", drawsASecond(1));
        print("Sequence values a second, on four connections", "%,.0f", drawsASecond(4));
    }

    private double drawsASecond(int connections) throws Exception {
        List<Client> clients = new ArrayList<>();
        List<Callable<Long>> shifts = new ArrayList<>();
        while (clients.size() < connections) {
            Client client = worker();
            clients.add(client);
            Call draw = draw(client);
            shifts.add(() -> time(draw, DRAWS / connections));
        }
        long start = System.nanoTime();
        for (Future<Long> shift : shifts.stream().map(this::inBackground).toList()) {
            shift.get();
        }
        long nanos = System.nanoTime() - start;
        for (Client client : clients) {
            client.close();
        }
        return DRAWS * 1e9 / nanos;
    }

    private static Call draw(Client client) throws SQLException {
        PreparedStatement next = client.prepare("SELECT ids.NEXTVAL FROM dual");
        return number -> Queries.all(next.executeQuery(), row -> row.getLong(1));
    }

    private static Call prepared(Client client, String sql) throws SQLException {
        PreparedStatement query = client.prepare(sql + "?");
        return number -> {
            query.setInt(1, number);
            query.executeQuery().close();
        };
    }

    /** The median of interleaved rounds, after as many to warm up. They are short, since a machine's speed drifts. */
    private static double ratio(Call driver, Call bare) throws SQLException {
        List<Double> ratios = new ArrayList<>();
        for (int round = 0; round < 2 * ROUNDS; round++) {
            ratios.add((double) time(driver, CALLS_A_ROUND) / time(bare, CALLS_A_ROUND));
        }
        return ratios.stream().skip(ROUNDS).sorted().toList().get(ROUNDS / 2);
    }

    private static long time(Call call, int calls) throws SQLException {
        long start = System.nanoTime();
        for (int number = 0; number < calls; number++) {
            call.run(number);
        }
        return System.nanoTime() - start;
    }

    private static void print(String what, String format, double figure) {
        Table.row(what, Table.figure(format, figure));
    }
}
