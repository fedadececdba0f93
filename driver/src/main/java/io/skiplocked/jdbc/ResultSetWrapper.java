package io.skiplocked.jdbc;

import io.skiplocked.connection.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The result set of an ordinary statement. */
public abstract class ResultSetWrapper extends Unwrapping implements ResultSet {
    private final Session session;
    private final @Nullable BaseStatement statement;
    private final ResultSet real;

    ResultSetWrapper(Session session, @Nullable BaseStatement statement, ResultSet real) {
        this.session = session;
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
        session.transaction.beforeWrite();
        return real;
    }

    @Override
    public @Nullable Statement getStatement() {
        return statement;
    }

    /** A result that is streamed can fail, and lose its transaction, at any row. */
    @Override
    public boolean next() throws SQLException {
        try {
            return real.next();
        } catch (SQLException e) {
            throw session.failed(e);
        }
    }

    @Override
    public void close() throws SQLException {
        real.close();
        if (statement != null) {
            statement.completed();
        }
    }
}
