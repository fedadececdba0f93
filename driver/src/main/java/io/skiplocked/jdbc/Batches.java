package io.skiplocked.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Arrays;

/** Batches that the driver runs itself. */
final class Batches {
    /** Runs one entry, and returns its count. */
    interface Entry {
        long run(int index) throws SQLException;
    }

    private Batches() {}

    static long[] singly(int size, Entry entry) throws SQLException {
        long[] counts = new long[size];
        for (int i = 0; i < size; i++) {
            try {
                counts[i] = entry.run(i);
            } catch (SQLException e) {
                throw new BatchUpdateException(
                        e.getMessage(), e.getSQLState(), e.getErrorCode(), Arrays.copyOf(counts, i), e);
            }
        }
        return counts;
    }

    static int[] narrow(long[] counts) {
        return Arrays.stream(counts).mapToInt(count -> (int) count).toArray();
    }

    static long[] widen(int[] counts) {
        return Arrays.stream(counts).asLongStream().toArray();
    }
}
