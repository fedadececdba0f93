package io.skiplocked.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** The metadata of a result, without the key columns that the driver added at its end. */
public abstract class ColumnsWrapper extends Unwrapping implements ResultSetMetaData {
    private final ResultSetMetaData real;
    private final int hidden;

    ColumnsWrapper(ResultSetMetaData real, int hidden) {
        this.real = real;
        this.hidden = hidden;
    }

    @Override
    final ResultSetMetaData real() {
        return real;
    }

    @Receives
    final ResultSetMetaData about(int column) throws SQLException {
        requireColumn(column, getColumnCount());
        return real;
    }

    @Override
    public int getColumnCount() throws SQLException {
        return real.getColumnCount() - hidden;
    }

    static void requireColumn(int column, int count) throws SQLException {
        if (column < 1 || column > count) {
            throw new SQLException(
                    "skiplocked: there is no column " + column + "; the result has " + count + ".", "07009");
        }
    }
}
