package io.skiplocked.database;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.target.H2Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** H2. */
final class H2 extends Database {
    H2(Connection connection) throws SQLException {
        super(new H2Target(), new Columns(), connection.getSchema(), privateTo(connection));
    }

    /** An in-memory database without a name belongs to one connection. */
    private static @Nullable Object privateTo(Connection connection) throws SQLException {
        return connection.getMetaData().getURL().endsWith("mem:") ? System.identityHashCode(connection) : null;
    }

    @Override
    public @Nullable String needsLease() {
        return null;
    }

    @Override
    public boolean savepointsFreeRows() {
        return true;
    }

    @Override
    public boolean hasSideConnections() {
        return view.get(1) == null;
    }

    @Override
    public boolean commitsOnIsolationChange() {
        return true;
    }

    @Override
    public boolean boundTableWaits(Connection connection, int seconds) throws SQLException {
        Queries.run(connection, "SET LOCK_TIMEOUT " + seconds * 1000);
        return true;
    }

    @Override
    public Failure classify(SQLException error) {
        Failure own = Map.of(
                        "23506",
                        Failure.NO_PARENT,
                        "23503",
                        Failure.HAS_CHILDREN,
                        "HYT00",
                        Failure.LOCK_TIMEOUT,
                        "42S03",
                        Failure.NO_TABLE,
                        "42S04",
                        Failure.NO_TABLE)
                .get(Objects.toString(error.getSQLState(), ""));
        return own != null ? own : super.classify(error);
    }

    /** H2's JDBC metadata leaves invisible columns out. */
    private static final class Columns extends CatalogReader {
        @Override
        List<ColumnInfo> columns(Connection connection, Found table) throws SQLException {
            return Queries.list(
                    connection,
                    "SELECT COLUMN_NAME, DATA_TYPE, IS_NULLABLE = 'YES', NOT IS_VISIBLE, COLUMN_ON_UPDATE IS NOT NULL"
                            + " FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION",
                    row -> new ColumnInfo(
                            row.getString(1),
                            type(row.getString(2)),
                            row.getString(2),
                            traits(row.getBoolean(3), row.getBoolean(4), row.getBoolean(5), false)),
                    table.schema,
                    table.name);
        }

        @Override
        public List<String> tablesWith(Connection connection, String schema, String column) throws SQLException {
            return Queries.list(
                    connection,
                    "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND COLUMN_NAME = ?",
                    row -> row.getString(1),
                    schema,
                    column);
        }
    }
}
