package io.skiplocked.connection;

import io.skiplocked.database.Failure;
import java.sql.BatchUpdateException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives a target's error the codes that the application knows. The original stays as the cause. */
final class SourceErrors {
    /** The most particular first. */
    private static final List<Map.Entry<Class<? extends SQLException>, Maker>> CLASSES = List.of(
            Map.entry(SQLIntegrityConstraintViolationException.class, SQLIntegrityConstraintViolationException::new),
            Map.entry(SQLTransactionRollbackException.class, SQLTransactionRollbackException::new),
            Map.entry(SQLSyntaxErrorException.class, SQLSyntaxErrorException::new),
            Map.entry(SQLTimeoutException.class, SQLTimeoutException::new),
            Map.entry(SQLDataException.class, SQLDataException::new),
            Map.entry(SQLTransientException.class, SQLTransientException::new),
            Map.entry(SQLNonTransientException.class, SQLNonTransientException::new));

    private interface Maker {
        SQLException make(String message, @Nullable String state, int code, Throwable cause);
    }

    private SourceErrors() {}

    static SQLException translate(SQLException error, Failure failure, boolean oracle) {
        int code = oracle && failure.oracleCode != 0 ? failure.oracleCode : error.getErrorCode();
        String state = failure.endsTransaction()
                ? Transaction.ROLLED_BACK
                // Connector/J reports a lock timeout as if the transaction were gone.
                : oracle && failure == Failure.LOCK_TIMEOUT ? "61000" : error.getSQLState();
        if (code == error.getErrorCode() && Objects.equals(state, error.getSQLState())) {
            return error;
        }
        String message = Objects.toString(error.getMessage(), "");
        SQLException translated = error instanceof BatchUpdateException
                ? new BatchUpdateException(
                        message, state, code, ((BatchUpdateException) error).getUpdateCounts(), error)
                : CLASSES.stream()
                        .filter(known -> known.getKey().isInstance(error))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(failure.endsTransaction() ? SQLTransactionRollbackException::new : SQLException::new)
                        .make(message, state, code, error);
        translated.setNextException(error.getNextException());
        return translated;
    }
}
