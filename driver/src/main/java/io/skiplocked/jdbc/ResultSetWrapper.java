package io.skiplocked.jdbc;

import io.skiplocked.sql.model.Reading;
import io.skiplocked.sql.model.TableInfo;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The result set of an ordinary statement. */
public abstract class ResultSetWrapper extends BaseResultSet {

    private final @Nullable BaseStatement statement;
    private final ResultSet real;

    private boolean generatedKeys;
    private boolean describesColumns;

    ResultSetWrapper(ConnectionWrapper connection, @Nullable BaseStatement statement, ResultSet real, Reading reading) {
        super(connection, reading);
        this.statement = statement;
        this.real = real;
    }

    @Receives("ResultSet\\.(?!(update|delete|insert)Row$).*")
    @Override
    final ResultSet real() {
        return real;
    }

    @Receives("ResultSet\\.(update|delete|insert)Row")
    final ResultSet writing() throws SQLException {
        connection.session.transaction.beforeWrite();
        return real;
    }

    /** PostgreSQL's driver returns every column as a generated key. */
    final ResultSet asGeneratedKeys() {
        generatedKeys = true;
        return this;
    }

    /** Leaves out the metadata rows that describe a lease column. */
    final ResultSet withoutLeaseRows() {
        describesColumns = true;
        return this;
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        ResultSetMetaData columns = real.getMetaData();
        boolean endsWithLease = generatedKeys
                && columns.getColumnCount() > 0
                && TableInfo.LEASE_COLUMN.equalsIgnoreCase(columns.getColumnLabel(columns.getColumnCount()));
        return Wrappers.columns(columns, endsWithLease ? 1 : 0, reading);
    }

    @Override
    final ResultSet at(int column) {
        return real;
    }

    @Override
    final ResultSet at(String label) {
        return real;
    }

    @Override
    public String getCursorName() throws SQLException {
        return statement == null ? real.getCursorName() : statement.cursorName();
    }

    @Override
    public @Nullable Statement getStatement() {
        return statement;
    }

    /** A result that is streamed can fail, and lose its transaction, at any row. */
    @Override
    public boolean next() throws SQLException {
        try {
            boolean found = real.next();
            while (describesColumns
                    && found
                    && TableInfo.LEASE_COLUMN.equalsIgnoreCase(real.getString("COLUMN_NAME"))) {
                found = real.next();
            }
            return found;
        } catch (SQLException e) {
            throw connection.session.errors.failed(e);
        }
    }

    @Override
    public void close() throws SQLException {
        real.close();
        if (statement != null) {
            statement.completed(this);
        }
    }
}
