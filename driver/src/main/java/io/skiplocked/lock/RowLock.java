package io.skiplocked.lock;

import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The target's own lock on rows of one table, tried without waiting. */
interface RowLock {
    /**
     * Locks those of the rows that are free and still pass the table's own filter, and returns
     * them in any order.
     */
    List<Row> lock(Connection on, List<Key> keys, boolean withColumns) throws SQLException;
}
