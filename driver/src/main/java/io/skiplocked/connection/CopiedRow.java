package io.skiplocked.connection;

import static java.util.Objects.requireNonNull;

import io.skiplocked.database.Queries;
import io.skiplocked.sql.model.Sql;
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
    private final OwnStatements statements;
    private final Sql select;
    private final List<@Nullable Object> values;
    private OwnStatements.@Nullable Loan statement;

    private CopiedRow(Key key, OwnStatements statements, Sql select, List<@Nullable Object> values) {
        this.key = key;
        this.statements = statements;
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
            Sql replay = new Sql(select.toString(), List.of());
            return Queries.all(result, row -> {
                List<@Nullable Object> values = new ArrayList<>(columns);
                for (int i = 1; i <= columns; i++) {
                    values.add(row.getObject(i));
                }
                return new CopiedRow(
                        Key.read(row, columns - keyWidth + 1, keyWidth), session.statements, replay, values);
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
        OwnStatements.Loan replay = statements.borrow(statements.own, select, false, true);
        statement = replay;
        for (int i = 0; i < values.size(); i++) {
            replay.statement.setObject(i + 1, values.get(i));
        }
        ResultSet result = requireNonNull(replay.ran(replay.statement.execute()));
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
