package io.skiplocked.claim;

import io.skiplocked.connection.Row;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that were all read when the statement ran, and that no transaction's end takes back. */
final class ListCursor implements Cursor {
    private final Deque<Row> rows;

    ListCursor(List<Row> rows) {
        this.rows = new ArrayDeque<>(rows);
    }

    @Override
    public @Nullable Row next() {
        return rows.poll();
    }

    @Override
    public boolean hasNext() {
        return !rows.isEmpty();
    }

    @Override
    public void close() throws SQLException {
        Row.closeAll(rows);
        rows.clear();
    }
}
