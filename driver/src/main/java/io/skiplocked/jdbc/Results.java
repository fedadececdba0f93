package io.skiplocked.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The results of a plan that the driver ran, which the application steps through as JDBC has it. */
final class Results {
    private final Deque<Object> pending = new ArrayDeque<>();
    private final List<AutoCloseable> open = new ArrayList<>(2);
    private @Nullable Statement lastChange;

    void add(ResultSet rows) {
        pending.add(rows);
        open.add(rows);
    }

    void add(long count) {
        pending.add(count);
    }

    /** Keeps a real statement open for as long as its results may be read. */
    void keep(Statement statement) {
        open.add(statement);
        lastChange = statement;
    }

    boolean isEmpty() {
        return pending.isEmpty();
    }

    @Nullable
    ResultSet resultSet() {
        return pending.peek() instanceof ResultSet ? (ResultSet) pending.peek() : null;
    }

    long updateCount() {
        return pending.peek() instanceof Long ? (Long) pending.peek() : -1;
    }

    @Nullable
    Statement lastChange() {
        return lastChange;
    }

    /** Moves to the first result set, as {@code executeQuery} does. */
    ResultSet query() throws SQLException {
        while (!pending.isEmpty() && resultSet() == null) {
            pending.poll();
        }
        ResultSet rows = resultSet();
        if (rows == null) {
            throw new SQLException(
                    "skiplocked: the statement returned no rows to read. Use execute or executeUpdate.", "02000");
        }
        return rows;
    }

    boolean next(boolean keepCurrent) throws SQLException {
        Object current = pending.poll();
        if (current instanceof ResultSet && !keepCurrent) {
            ((ResultSet) current).close();
        }
        return resultSet() != null;
    }

    void close() throws SQLException {
        List<AutoCloseable> all = List.copyOf(open);
        open.clear();
        pending.clear();
        for (AutoCloseable each : all) {
            if (each instanceof ResultSet) {
                ((ResultSet) each).close();
            } else {
                ((Statement) each).close();
            }
        }
    }
}
