package io.skiplocked.connection;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A row that stays in its scrollable result set, which closes with the last of its rows. */
final class ScrolledRow implements Row {
    private final Key key;
    private final OwnStatements.Loan statement;
    private final ResultSet result;
    private final int position;
    private final BitSet open;

    private ScrolledRow(Key key, OwnStatements.Loan statement, ResultSet result, int position, BitSet open) {
        this.key = key;
        this.statement = statement;
        this.result = result;
        this.position = position;
        this.open = open;
    }

    /** Takes over a statement that has run. Keys are the last columns. */
    static List<Row> of(OwnStatements.Loan statement, ResultSet result, int keyWidth) throws SQLException {
        int firstKeyColumn = result.getMetaData().getColumnCount() - keyWidth + 1;
        List<Row> rows = new ArrayList<>();
        BitSet open = new BitSet();
        while (result.next()) {
            rows.add(new ScrolledRow(
                    Key.read(result, firstKeyColumn, keyWidth), statement, result, rows.size() + 1, open));
            open.set(rows.size());
        }
        if (rows.isEmpty()) {
            statement.close();
        }
        return rows;
    }

    @Override
    public Key key() {
        return key;
    }

    @Override
    public ResultSet open() throws SQLException {
        result.absolute(position);
        return result;
    }

    @Override
    public void close() throws SQLException {
        if (open.get(position)) {
            open.clear(position);
            if (open.isEmpty()) {
                statement.close();
            }
        }
    }
}
