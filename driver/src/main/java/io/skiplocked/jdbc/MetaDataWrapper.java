package io.skiplocked.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The target's metadata, but for the connection, the lease column, and the version that an option may report. */
public abstract class MetaDataWrapper extends Unwrapping implements DatabaseMetaData {
    private final ConnectionWrapper connection;
    private final DatabaseMetaData real;
    private final @Nullable String version;

    MetaDataWrapper(ConnectionWrapper connection, DatabaseMetaData real) {
        this.connection = connection;
        this.real = real;
        this.version = connection.session.options.reportVersion;
    }

    @Receives
    @Override
    final DatabaseMetaData real() {
        return real;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return connection.exposing(super.unwrap(type), this);
    }

    final @Nullable ResultSet wrap(@Nullable ResultSet result) throws SQLException {
        if (result == null) {
            return null;
        }
        connection.session.results.loseTrack();
        Statement statement = result.getStatement();
        return Wrappers.resultSet(
                connection,
                statement == null ? null : Wrappers.statement(connection, statement),
                result,
                BaseStatement.AS_TYPED);
    }

    @Override
    public ResultSet getColumns(String catalog, String schema, String table, String column) throws SQLException {
        return withoutLease(real.getColumns(catalog, schema, table, column));
    }

    @Override
    public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column)
            throws SQLException {
        return withoutLease(real.getColumnPrivileges(catalog, schema, table, column));
    }

    private ResultSet withoutLease(ResultSet columns) throws SQLException {
        return ((ResultSetWrapper) requireNonNull(wrap(columns))).withoutLeaseRows();
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public String getDatabaseProductVersion() throws SQLException {
        return version == null ? real.getDatabaseProductVersion() : version;
    }

    @Override
    public int getDatabaseMajorVersion() throws SQLException {
        return version == null ? real.getDatabaseMajorVersion() : part(version, 0);
    }

    @Override
    public int getDatabaseMinorVersion() throws SQLException {
        return version == null ? real.getDatabaseMinorVersion() : part(version, 1);
    }

    private static int part(String version, int index) {
        return Integer.parseInt((version + ".0").split("[.-]", -1)[index]);
    }
}
