package io.skiplocked.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.OpenResults;
import io.skiplocked.connection.Session;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The results of a plan that the driver ran, which the application steps through as JDBC has it. */
final class Results {
    private final Deque<Object> pending = new ArrayDeque<>();
    private final List<AutoCloseable> open = new ArrayList<>(2);
    private final List<Map<String, Long>> drawnKeys = new ArrayList<>(0);
    private final OpenResults.Mark realResult;
    private @Nullable Statement lastChange;
    private @Nullable ResultSet returnedRow;

    Results(Session session) {
        this.realResult = session.results.newMark();
    }

    /** Adds the rows of an ordinary query, which the real driver is still reading. */
    void addReal(ResultSet rows) {
        realResult.set(true);
        add(rows);
    }

    void add(ResultSet rows) {
        pending.add(rows);
        open.add(rows);
    }

    void add(long count) {
        pending.add(count);
    }

    /** Keeps a real statement open for as long as its results may be read. */
    PreparedStatement keep(PreparedStatement statement) {
        open.add(statement);
        lastChange = statement;
        return statement;
    }

    /** Draws a statement's sequence values, and keeps those that the application wants as generated keys. */
    void noteDraws(Sql sql, Execution execution, Preparer preparer) throws SQLException {
        execution.draw(sql);
        List<String> wanted = preparer.keyColumns();
        Map<Integer, Map<String, Long>> rows = new TreeMap<>();
        for (Slot slot : wanted == null ? List.<Slot>of() : sql.slots) {
            Slot.NextValue next = slot instanceof Slot.NextValue ? (Slot.NextValue) slot : null;
            if (next != null
                    && !next.column.isEmpty()
                    && (requireNonNull(wanted).isEmpty() || wanted.stream().anyMatch(next.column::equalsIgnoreCase))) {
                rows.computeIfAbsent(next.row, row -> new LinkedHashMap<>())
                        .put(next.column, execution.draw(next.sequence, next.row));
            }
        }
        drawnKeys.addAll(rows.values());
    }

    /** The keys that sequences gave, else those that the target generated; null if no statement ran. */
    @Nullable
    ResultSet generatedKeys(Session session) throws SQLException {
        if (drawnKeys.isEmpty()) {
            return lastChange == null ? null : lastChange.getGeneratedKeys();
        }
        String select = drawnKeys.stream()
                .map(row -> row.entrySet().stream()
                        .map(key -> key.getValue() + " AS "
                                + session.database().target.quote(key.getKey()))
                        .collect(joining(", ", "SELECT ", "")))
                .collect(joining(" UNION ALL "));
        Statement statement = session.connection.createStatement();
        open.add(statement);
        return statement.executeQuery(select);
    }

    /** Turns the one row that RETURNING INTO gives into OUT values and a count. */
    boolean takeReturnedRow() throws SQLException {
        ResultSet rows = query();
        returnedRow = rows.next() ? rows : null;
        if (returnedRow instanceof ClaimResultSet && !rows.isLast()) {
            throw new SQLException("skiplocked: RETURNING INTO got more than one row (ORA-01422).", "21000", 1422);
        }
        pending.clear();
        add(returnedRow == null ? 0 : 1);
        return true;
    }

    @Nullable
    ResultSet returnedRow() {
        return returnedRow;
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
        realResult.set(false);
    }
}
