package io.skiplocked.benchmark;

import io.skiplocked.SkipLockedDriver;
import io.skiplocked.server.Programs;
import io.skiplocked.server.TestDatabase;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a new JVM takes from asking for its first connection to having its first row. */
public final class FirstClaim {
    private static final int STARTS = 7;

    private FirstClaim() {}

    /** The median of what the built jar adds to the bare query, in milliseconds. */
    static double extraMillis(String realUrl) throws Exception {
        List<Double> extra = new ArrayList<>();
        for (int i = 0; i < STARTS; i++) {
            extra.add(millis(TestDatabase.throughDriver(realUrl), "FOR UPDATE SKIP LOCKED")
                    - millis(realUrl, "LIMIT 1 FOR UPDATE"));
        }
        return extra.stream().sorted().toList().get(STARTS / 2);
    }

    private static double millis(String url, String lock) throws Exception {
        List<String> jars = new ArrayList<>();
        for (Class<?> part : List.of(FirstClaim.class, SkipLockedDriver.class, com.mysql.cj.jdbc.Driver.class)) {
            jars.add(Path.of(part.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        return Double.parseDouble(Programs.run(
                Programs.java(
                        "-cp",
                        String.join(File.pathSeparator, jars),
                        FirstClaim.class.getName(),
                        url,
                        "SELECT id FROM jobs WHERE state = 'R' ORDER BY id " + lock),
                Map.of()));
    }

    public static void main(String[] args) throws SQLException {
        long start = System.nanoTime();
        try (Connection connection = DriverManager.getConnection(args[0]);
                PreparedStatement claim = connection.prepareStatement(args[1])) {
            connection.setAutoCommit(false);
            claim.setMaxRows(1);
            if (claim.executeQuery().next()) {
                System.out.println((System.nanoTime() - start) / 1e6);
            }
        }
    }
}
