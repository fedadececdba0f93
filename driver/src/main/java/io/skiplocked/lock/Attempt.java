package io.skiplocked.lock;

import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What came of trying some keys. */
public final class Attempt {
    /** The rows that are now held, in the order of the keys. */
    public final List<Row> rows;
    /** How many of the keys were looked at. The rest are untouched. */
    public final int tried;
    /** The keys that were looked at but not locked: they are held, or no longer eligible. */
    public final List<Key> missed;

    public Attempt(List<Row> rows, int tried, List<Key> missed) {
        this.rows = rows;
        this.tried = tried;
        this.missed = missed;
    }

    /** The rows in the order of the keys. A row that has none of the keys is closed and left out. */
    public static List<Row> inOrder(List<Row> rows, List<Key> keys) throws SQLException {
        Map<Key, Integer> positions = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            positions.put(keys.get(i), i);
        }
        List<Row> ordered = new ArrayList<>(rows.size());
        for (Row row : rows) {
            if (positions.containsKey(row.key())) {
                ordered.add(row);
            } else {
                row.close();
            }
        }
        ordered.sort(Comparator.comparing(row -> positions.get(row.key())));
        return ordered;
    }
}
