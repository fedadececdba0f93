package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.server.Programs;
import io.skiplocked.server.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Workers in a JVM of their own. The process reports to the test line by line. */
public final class WorkerProcess implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;

    /** Starts {@code drain THREADS SEED}, or {@code hold}, which finishes one job and commits when told. */
    public WorkerProcess(String realUrl, String options, String... task) throws IOException {
        List<String> command = Programs.java(WorkerProcess.class, "128m", "-XX:TieredStopAtLevel=1");
        command.addAll(List.of(TestDatabase.throughDriver(realUrl), options));
        command.addAll(List.of(task));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        output = process.inputReader();
    }

    public static void main(String[] args) throws Exception {
        Callable<Client> connect = () ->
                new Client(DriverManager.getConnection(args[0], TestDatabase.properties(args[1].split(","))), false);
        if (args[2].equals("hold")) {
            hold(connect.call());
            return;
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Integer>> workers = IntStream.range(0, Integer.parseInt(args[3]))
                .mapToObj(i ->
                        threads.submit(() -> drain(connect.call(), new Random(Long.parseLong(args[4]) * 1000 + i))))
                .toList();
        try {
            for (Future<Integer> worker : workers) {
                System.out.println(worker.get());
            }
        } catch (ExecutionException e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static void hold(Client client) throws Exception {
        int id = client.claim(1).get(0);
        client.finish(id);
        System.out.println("holding " + id);
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        try {
            client.commit();
            System.out.println("committed");
        } catch (SQLException e) {
            System.out.println(e.getSQLState() + " " + e.getMessage());
        }
    }

    /** Works until no job is ready, rolling one transaction in ten back. Returns how many jobs it committed. */
    public static int drain(Client client, Random random) throws Exception {
        List<String> claims = List.of(Client.CLAIM, "SELECT id FROM jobs WHERE state = 'R' FOR UPDATE SKIP LOCKED");
        int committed = 0;
        while (true) {
            try {
                List<Integer> ids = client.claim(1 + random.nextInt(3), claims.get(random.nextInt(2)));
                for (int id : ids) {
                    client.finish(id);
                }
                if (ids.isEmpty()
                        && client.claim(1, "SELECT id FROM jobs WHERE state = 'R'")
                                .isEmpty()) {
                    client.close();
                    return committed;
                }
                if (random.nextInt(10) == 0) {
                    client.rollback();
                } else {
                    client.commit();
                    committed += ids.size();
                }
            } catch (SQLException e) {
                if (!"40001".equals(e.getSQLState())) {
                    throw e;
                }
            }
        }
    }

    public String readLine() throws IOException {
        return output.readLine();
    }

    public void proceed() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
    }

    /** Waits for a drain, and returns how many jobs it committed. */
    public int committed() throws InterruptedException {
        int total = output.lines().mapToInt(Integer::parseInt).sum();
        assertThat(process.waitFor()).as("the worker's exit status").isZero();
        return total;
    }

    public void signal(String name) throws IOException, InterruptedException {
        Programs.run(List.of("sh", "-c", "kill -" + name + " " + process.pid()), Map.of());
    }

    /** Ends it with SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
