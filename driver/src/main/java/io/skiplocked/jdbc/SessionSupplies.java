package io.skiplocked.jdbc;

import io.skiplocked.connection.Session;
import io.skiplocked.connection.Supplies;
import io.skiplocked.sequence.Sequences;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.SequenceName;
import io.skiplocked.sql.model.TableInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** One connection's sequence values and named cursors. */
final class SessionSupplies implements Supplies {
    private static final int NO_CURRENT_VALUE = 8002;

    private final Session session;
    private final Map<String, Long> currentValues = new HashMap<>();
    private final Map<String, BaseStatement> cursors = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    SessionSupplies(Session session) {
        this.session = session;
    }

    @Override
    public long nextValue(SequenceName sequence) throws SQLException {
        long value = Sequences.of(session).next(session, sequence);
        currentValues.put(sequence.toString(), value);
        return value;
    }

    @Override
    public long currentValue(SequenceName sequence) throws SQLException {
        Long value = currentValues.get(sequence.toString());
        if (value == null) {
            throw new SQLException(
                    "skiplocked: this session has drawn no value from " + sequence + " yet (ORA-08002).",
                    "72000",
                    NO_CURRENT_VALUE);
        }
        return value;
    }

    void name(String cursor, BaseStatement statement) {
        cursors.put(cursor, statement);
    }

    void forget(String cursor, BaseStatement statement) {
        cursors.remove(cursor, statement);
    }

    /** A claim knows its rows' keys. Any other query must have selected them. */
    @Override
    public @Nullable Object cursorKey(String cursor, TableInfo table, int part) throws SQLException {
        BaseStatement statement = cursors.get(cursor);
        ResultSet rows = statement == null ? null : statement.openResultSet();
        if (rows instanceof ClaimResultSet) {
            return ((ClaimResultSet) rows).keyIn(table).values().get(part);
        }
        IndexInfo key = table.key();
        if (rows == null || key == null) {
            throw Refusal.of(
                    "WHERE CURRENT OF " + cursor + " names no open cursor on a table with a key",
                    "Call setCursorName before the query runs");
        }
        try {
            return rows.getObject(key.columns.get(part).name);
        } catch (SQLException e) {
            throw Refusal.of(
                    "cursor " + cursor + " is not on a row, or does not select the key of " + table.name,
                    "Select the key");
        }
    }
}
