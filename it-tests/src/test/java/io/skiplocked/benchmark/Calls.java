package io.skiplocked.benchmark;

import static java.util.stream.Collectors.joining;

import io.skiplocked.server.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** JMH's view of single calls that do no I/O, through the driver and without it. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class Calls {
    @Param("")
    public String url;

    private Connection connection;
    private PreparedStatement statement;
    private ResultSet row;
    private int number = 1000;

    static void report(String realUrl) throws RunnerException {
        List<RunResult> results = List.copyOf(new Runner(new OptionsBuilder()
                        .include(Calls.class.getName())
                        .param("url", realUrl, TestDatabase.throughDriver(realUrl))
                        .forks(1)
                        .warmupIterations(12)
                        .warmupTime(TimeValue.milliseconds(600))
                        .measurementIterations(5)
                        .measurementTime(TimeValue.milliseconds(300))
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run());
        Table.start("Call", "Bare, ns", "Through the driver, ns", "Bare, bytes", "Through the driver, bytes");
        for (int i = 0; i < results.size(); i += 2) {
            List<RunResult> pair = results.subList(i, i + 2);
            Stream<String> times = pair.stream()
                    .map(each -> Table.figure("%,.0f", each.getPrimaryResult().getScore()));
            Stream<String> bytes = pair.stream()
                    .map(each -> Table.figure(
                            "%,.0f",
                            each.getSecondaryResults().get("gc.alloc.rate.norm").getScore()));
            Table.row(
                    pair.get(0).getPrimaryResult().getLabel(),
                    Stream.concat(times, bytes).collect(joining(" | ")));
        }
    }

    @Setup
    public void connect() throws SQLException {
        connection = DriverManager.getConnection(url);
        statement = connection.prepareStatement("SELECT id FROM jobs WHERE id = ? AND state = ?");
        row = connection.createStatement().executeQuery("SELECT id, state FROM jobs");
        row.next();
    }

    @TearDown
    public void close() throws SQLException {
        connection.close();
    }

    @Benchmark
    public void setInt() throws SQLException {
        statement.setInt(1, number++);
    }

    @Benchmark
    public void setString() throws SQLException {
        statement.setString(2, "R");
    }

    @Benchmark
    public int getInt() throws SQLException {
        return row.getInt(1);
    }

    @Benchmark
    public String getString() throws SQLException {
        return row.getString("state");
    }

    /** It plans a text as a plain statement does, and sends nothing. */
    @Benchmark
    public String planNewText() throws SQLException {
        return connection.nativeSQL(
                "UPDATE jobs SET state = 'D', weight = weight + 1 WHERE state = 'R' AND id = " + number++);
    }
}
