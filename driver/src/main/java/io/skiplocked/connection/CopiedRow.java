package io.skiplocked.connection;

import static java.util.Objects.requireNonNull;

import io.skiplocked.database.Queries;
import io.skiplocked.sql.model.Sql;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of SQLite, copied out at once because an open result set would pin a snapshot. Selecting
 * the copies as bound values touches no table, and gives them the real driver's getters back.
 */
final class CopiedRow implements Row {
    /** Each number of rows is a prepared statement of its own. */
    private static final int ROWS_A_REPLAY = 16;

    /** Selects the copies of some rows. It closes with the last of them. */
    private static final class Replay {
        final OwnStatements statements;
        final Sql select;
        final List<List<@Nullable Object>> rows;
        final BitSet closed = new BitSet();
        OwnStatements.@Nullable Loan loan;

        @Nullable
        ResultSet result;

        int position;

        Replay(OwnStatements statements, List<String> labelled, List<List<@Nullable Object>> rows) {
            String more = " UNION ALL SELECT ?" + ", ?".repeat(labelled.size() - 1);
            this.statements = statements;
            this.select = new Sql("SELECT " + String.join(", ", labelled) + more.repeat(rows.size() - 1), List.of());
            this.rows = rows;
        }

        ResultSet open(int index) throws SQLException {
            ResultSet open = result == null || position > index ? start() : result;
            for (; position < index; position++) {
                open.next();
            }
            return open;
        }

        private ResultSet start() throws SQLException {
            stop();
            OwnStatements.Loan lent = statements.borrow(statements.own, select, false, true);
            loan = lent;
            int marker = 0;
            for (List<@Nullable Object> row : rows) {
                for (Object value : row) {
                    lent.statement.setObject(++marker, value);
                }
            }
            position = -1;
            result = requireNonNull(lent.ran(lent.statement.execute()));
            return result;
        }

        void close(int index) throws SQLException {
            closed.set(index);
            if (closed.cardinality() == rows.size()) {
                stop();
            }
        }

        private void stop() throws SQLException {
            OwnStatements.Loan lent = loan;
            loan = null;
            result = null;
            if (lent != null) {
                lent.close();
            }
        }
    }

    private final Key key;
    private final Replay replay;
    private final int index;

    private CopiedRow(Key key, Replay replay, int index) {
        this.key = key;
        this.replay = replay;
        this.index = index;
    }

    /** Takes over a statement that has run. Keys are the last columns. */
    static List<Row> of(OwnStatements.Loan ran, ResultSet result, int keyWidth, Session session) throws SQLException {
        List<String> labelled = new ArrayList<>();
        List<List<@Nullable Object>> copies;
        try (OwnStatements.Loan statement = ran) {
            ResultSetMetaData columns = result.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                labelled.add("? AS " + session.database().target.quote(columns.getColumnLabel(i)));
            }
            copies = Queries.all(result, row -> values(row, labelled.size()));
        }
        List<Row> rows = new ArrayList<>(copies.size());
        for (int from = 0; from < copies.size(); from += ROWS_A_REPLAY) {
            Replay replay = new Replay(
                    session.statements,
                    labelled,
                    List.copyOf(copies.subList(from, Math.min(copies.size(), from + ROWS_A_REPLAY))));
            for (int i = 0; i < replay.rows.size(); i++) {
                rows.add(new CopiedRow(Key.ofLast(replay.rows.get(i), keyWidth), replay, i));
            }
        }
        return rows;
    }

    private static List<@Nullable Object> values(ResultSet row, int columns) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>(columns);
        for (int i = 1; i <= columns; i++) {
            values.add(row.getObject(i));
        }
        return values;
    }

    @Override
    public Key key() {
        return key;
    }

    @Override
    public ResultSet open() throws SQLException {
        return replay.open(index);
    }

    @Override
    public void close() throws SQLException {
        replay.close(index);
    }
}
