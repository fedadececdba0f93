package io.skiplocked.connection;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row that has been read, and that the real driver's getters can still be used on. */
public interface Row {
    Key key();

    /** A real result set, standing on this row. */
    ResultSet open() throws SQLException;

    void close() throws SQLException;

    /** The same row as it was read again after an update, if it was. */
    default @Nullable Row updated() {
        return null;
    }

    static List<Key> keys(List<Row> rows) {
        List<Key> keys = new ArrayList<>(rows.size());
        rows.forEach(row -> keys.add(row.key()));
        return keys;
    }

    /** Closes the rows, and returns their keys. */
    static List<Key> closeAll(Collection<Row> rows) throws SQLException {
        List<Key> keys = new ArrayList<>(rows.size());
        for (Row row : rows) {
            keys.add(row.key());
            row.close();
        }
        return keys;
    }
}
