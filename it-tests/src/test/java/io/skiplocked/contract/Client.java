package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.database.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** One session, with short ways to say what a test has it do. */
public final class Client implements AutoCloseable {
    public static final String CLAIM = "SELECT id FROM jobs WHERE state = 'R' ORDER BY id FOR UPDATE SKIP LOCKED";

    private static final int BUSY_CLAIMS = 20;

    public final Connection connection;

    public Client(Connection connection, boolean autoCommit) throws SQLException {
        this.connection = connection;
        connection.setAutoCommit(autoCommit);
    }

    /** Claims so many ready jobs, Oracle style. */
    public List<Integer> claim(int most) throws SQLException {
        return claim(most, CLAIM);
    }

    public List<Integer> claim(int most, String sql, Object... binds) throws SQLException {
        try (PreparedStatement statement = prepare(sql, binds)) {
            statement.setMaxRows(most);
            return Queries.all(statement.executeQuery(), row -> row.getInt(1));
        }
    }

    /** Makes the driver take the queue for a busy one. */
    public Client busy(String claim, Object... binds) throws SQLException {
        for (int i = 0; i < BUSY_CLAIMS; i++) {
            assertThat(claim(1, claim, binds)).hasSize(1);
            rollback();
        }
        return this;
    }

    /** The first column of every row, as numbers. */
    public List<Integer> ids(String sql, Object... binds) throws SQLException {
        return claim(0, sql, binds);
    }

    /** Draws so many values from the sequence {@code ids}, one statement each. */
    public List<Integer> draw(int count) throws SQLException {
        List<Integer> values = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            values.addAll(ids("SELECT ids.NEXTVAL FROM dual"));
        }
        return values;
    }

    /** Every row, with its values joined by {@code |}. */
    public List<String> rows(String sql, Object... binds) throws SQLException {
        try (PreparedStatement statement = prepare(sql, binds)) {
            return Queries.all(statement.executeQuery(), Client::text);
        }
    }

    public static String text(ResultSet row) throws SQLException {
        StringJoiner values = new StringJoiner("|");
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            values.add(row.getString(i));
        }
        return values.toString();
    }

    /** A cursor that stays open. */
    public ResultSet open(int fetchSize, String sql) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setFetchSize(fetchSize);
        return statement.executeQuery(sql);
    }

    /** Returns the update count. */
    public int run(String sql, Object... binds) throws SQLException {
        try (Statement statement = binds.length == 0 ? connection.createStatement() : prepare(sql, binds)) {
            boolean rows = binds.length == 0 ? statement.execute(sql) : ((PreparedStatement) statement).execute();
            return rows ? -1 : statement.getUpdateCount();
        }
    }

    public void finish(int id) throws SQLException {
        run("UPDATE jobs SET state = 'D', runs = runs + 1 WHERE id = ?", id);
    }

    /** Locks jobs as a plain UPDATE does. */
    public Client lock(int... ids) throws SQLException {
        for (int id : ids) {
            run("UPDATE jobs SET weight = weight + 1 WHERE id = ?", id);
        }
        return this;
    }

    public void commit() throws SQLException {
        connection.commit();
    }

    public void rollback() throws SQLException {
        connection.rollback();
    }

    public PreparedStatement prepare(String sql, Object... binds) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < binds.length; i++) {
            statement.setObject(i + 1, binds[i]);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
