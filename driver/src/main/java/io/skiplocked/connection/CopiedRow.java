package io.skiplocked.connection;

import io.skiplocked.database.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A row of SQLite, copied out at once because an open result set would pin a snapshot. Selecting
 * the copies as bound values touches no table, and gives them the real driver's getters back.
 */
final class CopiedRow implements Row {
    private final Key key;
    private final Connection connection;
    private final String select;
    private final List<@Nullable Object> values;
    private @Nullable PreparedStatement statement;

    private CopiedRow(Key key, Connection connection, String select, List<@Nullable Object> values) {
        this.key = key;
        this.connection = connection;
        this.select = select;
        this.values = values;
    }

    /** Takes over a statement that has run. Keys are the last columns. */
    static List<Row> of(OwnStatements.Loan ran, ResultSet result, int keyWidth, Session session) throws SQLException {
        try (OwnStatements.Loan statement = ran) {
            int columns = result.getMetaData().getColumnCount();
            StringJoiner select = new StringJoiner(", ", "SELECT ", "");
            for (int i = 1; i <= columns; i++) {
                select.add("? AS "
                        + session.database().target.quote(result.getMetaData().getColumnLabel(i)));
            }
            return Queries.all(result, row -> {
                List<@Nullable Object> values = new ArrayList<>(columns);
                for (int i = 1; i <= columns; i++) {
                    values.add(row.getObject(i));
                }
                return new CopiedRow(
                        Key.read(row, columns - keyWidth + 1, keyWidth), session.connection, select.toString(), values);
            });
        }
    }

    @Override
    public Key key() {
        return key;
    }

    @Override
    public ResultSet open() throws SQLException {
        close();
        PreparedStatement replay = connection.prepareStatement(select);
        statement = replay;
        for (int i = 0; i < values.size(); i++) {
            replay.setObject(i + 1, values.get(i));
        }
        ResultSet result = replay.executeQuery();
        result.next();
        return result;
    }

    @Override
    public void close() throws SQLException {
        if (statement != null) {
            statement.close();
            statement = null;
        }
    }
}
