package io.skiplocked.claim;

import io.skiplocked.connection.Row;
import io.skiplocked.connection.Span;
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
    default void requireHeld() throws SQLException {}

    default void setFetchSize(int rows) {}

    /** Throws unless the span that locked a cursor's rows is still open. */
    static void requireOpen(@Nullable Span span) throws SQLException {
        if (span != null && span.isEnded()) {
            throw new SQLException(
                    "skiplocked: fetch out of sequence (ORA-01002). The claim's transaction has ended, so other"
                            + " workers may have its rows. Run the claim again.",
                    "24000",
                    1002);
        }
    }

    void close() throws SQLException;
}
