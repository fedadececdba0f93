package io.skiplocked.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prepares a text in the way that the application asked for its own. */
interface Preparer {
    PreparedStatement prepare(Connection real, String sql) throws SQLException;

    /** The generated columns asked for: empty if they are not named, and null if none were. */
    default @Nullable List<String> keyColumns() {
        return null;
    }

    static Preparer returning(int generatedKeys) {
        Preparer preparer = (real, sql) -> real.prepareStatement(sql, generatedKeys);
        return generatedKeys == Statement.RETURN_GENERATED_KEYS ? wanting(List.of(), preparer) : preparer;
    }

    static Preparer returning(int[] keyColumns) {
        return wanting(List.of(), (real, sql) -> real.prepareStatement(sql, keyColumns));
    }

    static Preparer returning(String @Nullable [] keyColumns) {
        return wanting(
                keyColumns == null ? List.of() : List.of(keyColumns),
                (real, sql) -> real.prepareStatement(sql, keyColumns));
    }

    private static Preparer wanting(List<String> columns, Preparer preparer) {
        return new Preparer() {
            @Override
            public PreparedStatement prepare(Connection real, String sql) throws SQLException {
                return preparer.prepare(real, sql);
            }

            @Override
            public List<String> keyColumns() {
                return columns;
            }
        };
    }
}
