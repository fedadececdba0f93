package io.skiplocked.lock;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.database.Database;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.target.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code FOR UPDATE SKIP LOCKED}, by key. */
final class SkippingRowLock implements RowLock {
    private final Execution execution;
    private final TableStatements table;

    SkippingRowLock(Execution execution, TableStatements table) {
        this.execution = execution;
        this.table = table;
    }

    @Override
    public List<Row> lock(Connection on, List<Key> keys, boolean withColumns) throws SQLException {
        List<Row> rows = new ArrayList<>(lockOnce(on, keys, withColumns));
        // On a table without a key, each other claim locks every row for an instant as it passes.
        if (table.table.info.key() == null
                && execution.session.database().target.has(Target.Feature.INNODB)) {
            List<Key> missed = Locker.without(keys, Row.keys(rows));
            rows.addAll(missed.isEmpty() ? List.of() : lockOnce(on, missed, withColumns));
        }
        return rows;
    }

    /** Locks the first free rows of many, in one round trip. */
    List<Row> lockFirst(List<Key> keys, int most, boolean withColumns) throws SQLException {
        Sql sql = table.lockFirst(
                ClaimStatements.padded(keys.size()), withColumns, execution.session.sight() == Database.Sight.NEWEST);
        List<Row> rows = execution.rows(execution.session.connection, sql, Key.arguments(most, keys), table.keyWidth());
        // The last key is repeated as padding, and a join returns it as often.
        Map<Key, Row> distinct = new LinkedHashMap<>();
        for (Row row : rows) {
            if (table.hasStableKey() && distinct.putIfAbsent(row.key(), row) != null) {
                row.close();
            }
        }
        return table.hasStableKey() ? new ArrayList<>(distinct.values()) : rows;
    }

    private List<Row> lockOnce(Connection on, List<Key> keys, boolean withColumns) throws SQLException {
        List<Row> rows = new ArrayList<>();
        int size = table.takesOneKey ? 1 : keys.size();
        for (int from = 0; from < keys.size(); from += size) {
            Sql sql = table.lock(ClaimStatements.padded(size), withColumns);
            rows.addAll(execution.rows(on, sql, Key.arguments(0, keys.subList(from, from + size)), table.keyWidth()));
        }
        return rows;
    }
}
