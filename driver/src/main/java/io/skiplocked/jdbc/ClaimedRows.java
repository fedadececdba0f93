package io.skiplocked.jdbc;

import static java.util.Objects.requireNonNull;

import io.skiplocked.claim.Cursor;
import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Session;
import io.skiplocked.sql.claim.ClaimStatements;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A claim's cursor with a position in it, and the real result set that stands on the current row. */
final class ClaimedRows {
    final Execution execution;
    final ClaimStatements claim;
    final Cursor cursor;

    /** The rows read so far if the result set scrolls, else only the last of them. */
    private final List<Row> kept = new ArrayList<>(1);

    private int read;
    private int position;
    private @Nullable ResultSet current;
    /** The row after its update, which has the columns that show new values. */
    private @Nullable ResultSet currentUpdated;

    private @Nullable ResultSet lastRead;
    private @Nullable PreparedStatement described;
    private @Nullable ResultSet description;
    /** Stays open to the end, since callers keep its metadata for the whole result. */
    private @Nullable Row describing;

    private int columns;

    ClaimedRows(Execution execution, ClaimStatements claim, Cursor cursor) {
        this.execution = execution;
        this.claim = claim;
        this.cursor = cursor;
    }

    /** From 1; 0 before the first row, and one past the last after the end. */
    int position() {
        return position;
    }

    int rowsRead() {
        return read;
    }

    boolean isOnRow() {
        return current != null;
    }

    /** Moves to a row, reading up to it. Only with {@code keepAll} can it move back later. */
    boolean moveTo(int target, boolean keepAll) throws SQLException {
        current = null;
        while (read < target) {
            Row row = cursor.next();
            if (row == null) {
                break;
            }
            if (!keepAll && !kept.isEmpty()) {
                letGo(kept.remove(0));
            }
            if (description == null && !execution.session.database().hasOneWriter()) {
                describing = row;
                description = row.open();
            }
            kept.add(row);
            read++;
        }
        position = Math.max(0, Math.min(target, read + 1));
        if (position >= 1 && position <= read) {
            current = row().open();
            Row updated = row().updated();
            currentUpdated = updated == null ? null : updated.open();
            lastRead = null;
        }
        return current != null;
    }

    Row row() {
        return kept.get(kept.size() - 1 - (read - position));
    }

    /** Shows a row as it is after a change. */
    void replace(Row changed) throws SQLException {
        letGo(kept.set(kept.size() - 1 - (read - position), changed));
        current = changed.open();
    }

    private void letGo(Row row) throws SQLException {
        if (row != describing) {
            row.close();
        }
    }

    ResultSet current() throws SQLException {
        if (current == null) {
            throw new SQLException("skiplocked: the result set is closed, or not on a row.", "24000");
        }
        return current;
    }

    ResultSet current(int column) throws SQLException {
        ResultSet row = current();
        if (columns == 0) {
            columns = row.getMetaData().getColumnCount() - claim.hiddenColumns(row.getMetaData());
        }
        ColumnsWrapper.requireColumn(column, columns);
        ResultSet showing = currentUpdated != null && claim.claim.action.isNew.get(column - 1) ? currentUpdated : row;
        lastRead = showing;
        return showing;
    }

    ResultSet current(String label) throws SQLException {
        return current(current().findColumn(label));
    }

    /** The result set that knows whether the last value was null. */
    ResultSet lastRead() throws SQLException {
        ResultSet row = current();
        return lastRead == null ? row : lastRead;
    }

    /** A real result with the claim's columns. A query runs for it only if no row can say. */
    ResultSet described() throws SQLException {
        Session session = execution.session;
        if (description == null) {
            PreparedStatement statement = session.connection.prepareStatement(claim.columns().text);
            described = statement;
            execution.restartClock();
            session.exclusively(
                    () -> session.transaction.aside(() -> execution.run(statement, claim.columns(), List.of())));
            description = statement.getResultSet();
        }
        return requireNonNull(description);
    }

    void close() throws SQLException {
        current = null;
        try (Statement closing = described) {
            cursor.close();
            Row.closeAll(kept);
            kept.clear();
            if (describing != null) {
                describing.close();
            }
        }
    }
}
