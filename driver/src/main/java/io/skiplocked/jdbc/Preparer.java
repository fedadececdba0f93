package io.skiplocked.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Prepares a text in the way that the application asked for its own. */
interface Preparer {
    PreparedStatement prepare(Connection real, String sql) throws SQLException;

    static Preparer returning(int generatedKeys) {
        return (real, sql) -> real.prepareStatement(sql, generatedKeys);
    }

    static Preparer returning(int[] keyColumns) {
        return (real, sql) -> real.prepareStatement(sql, keyColumns);
    }

    static Preparer returning(String[] keyColumns) {
        return (real, sql) -> real.prepareStatement(sql, keyColumns);
    }
}
