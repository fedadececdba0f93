package io.skiplocked.claim;

import io.skiplocked.connection.Row;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rows of a claim, as the application reads them. */
public interface Cursor {
    /** The next row, which the caller closes, or null at the end. */
    @Nullable
    Row next() throws SQLException;

    /** Whether {@link #next} would give a row. It may lock rows to find out. */
    boolean hasNext() throws SQLException;

    /** Throws unless the rows that were handed over are still held. */
    void requireHeld() throws SQLException;

    void setFetchSize(int rows);

    void close() throws SQLException;
}
