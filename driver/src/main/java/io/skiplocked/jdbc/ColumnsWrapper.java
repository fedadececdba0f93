package io.skiplocked.jdbc;

import io.skiplocked.sql.model.Reading;
import io.skiplocked.sql.model.Source;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** The metadata of a result, with the source's labels and without the key columns that the driver added at its end. */
public abstract class ColumnsWrapper extends Unwrapping implements ResultSetMetaData {
    private final ResultSetMetaData real;
    private final int hidden;

    private final Reading reading;

    ColumnsWrapper(ResultSetMetaData real, int hidden, Reading reading) {
        this.reading = reading;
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

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return reading.label(about(column).getColumnLabel(column));
    }

    /** Oracle's driver gives the label here too, where MySQL's gives the column behind it. */
    @Override
    public String getColumnName(int column) throws SQLException {
        return reading.source == Source.TARGET ? about(column).getColumnName(column) : getColumnLabel(column);
    }

    static void requireColumn(int column, int count) throws SQLException {
        if (column < 1 || column > count) {
            throw new SQLException(
                    "skiplocked: there is no column " + column + "; the result has " + count + ".", "07009");
        }
    }
}
