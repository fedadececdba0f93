package io.skiplocked.connection;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.stream.Stream;

/** An error on a side connection. It says nothing about the application's connection or transaction. */
final class SideFailure extends SQLTransientException {
    private SideFailure(SQLException cause) {
        super(
                "skiplocked: a side connection failed: " + cause.getMessage()
                        + (cause.getCause() instanceof SQLException
                                ? ": " + cause.getCause().getMessage()
                                : ""),
                "HY000",
                cause);
    }

    /** Errors that are about the statement, not the connection, stay as they are. */
    static SQLException of(SQLException error) {
        String state = Objects.toString(error.getSQLState(), "");
        boolean aboutStatement = error instanceof SideFailure
                || error instanceof SQLTimeoutException
                || Stream.of("07", "22", "42", Execution.CANCELLED).anyMatch(state::startsWith);
        return aboutStatement ? error : new SideFailure(error);
    }
}
