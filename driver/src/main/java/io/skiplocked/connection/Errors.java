package io.skiplocked.connection;

import static java.util.Objects.requireNonNull;

import io.skiplocked.database.Database;
import io.skiplocked.database.Failure;
import io.skiplocked.sql.model.Reading;
import io.skiplocked.sql.model.Source;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a session makes of an error: what became of its transaction, and what the application is told. */
public final class Errors {
    private final Session session;
    private boolean abortsOnError;
    private boolean speaksOracle;
    private @Nullable Object lastTranslated;

    Errors(Session session) {
        this.session = session;
    }

    /** Notes whose SQL is running, for the sake of its errors. */
    public void running(Reading reading) {
        speaksOracle = reading.source == Source.ORACLE;
    }

    /** Sets whether every error rolls back, as under SQL Server's XACT_ABORT. */
    void abortOnError(boolean on) {
        abortsOnError = on;
    }

    /** What an error means, even one that {@link #failed} has translated. */
    public Failure classify(SQLException error) {
        return session.database()
                .classify(error == lastTranslated ? (SQLException) requireNonNull(error.getCause()) : error);
    }

    /** Brings the driver's records in line with an error, and returns what the application should see. */
    public SQLException failed(SQLException error) {
        Transaction transaction = session.transaction;
        if (isDead()) {
            transaction.ended(false);
            return error;
        }
        if (error == lastTranslated) {
            return error;
        }
        if (transaction.boundaries.wasRolledBack()) {
            return lost("the database gave it up at an error", error);
        }
        transaction.savepoints().afterRoutine();
        Database database = session.database();
        Failure failure = database.classify(error);
        if (failure.suggestsSchemaChange()) {
            session.peers().endpoint.schemaChanged();
        }
        // PostgreSQL rolls back only to the last savepoint, and the application may go on from there.
        boolean resumable =
                database.abortsOnError() && !transaction.savepoints().isEmpty();
        if ((failure.endsTransaction() && !resumable)
                || (abortsOnError && !Objects.toString(error.getSQLState(), "").startsWith("42"))) {
            transaction.abandon(error);
        } else if (database.abortsOnError()) {
            transaction.suspect();
        }
        SQLException translated = SourceErrors.translate(error, failure, speaksOracle);
        lastTranslated = translated == error ? null : translated;
        return translated;
    }

    /** Rolls back what is left of a transaction that cannot go on, and returns the error that says so. */
    public SQLException lost(String reason, @Nullable SQLException cause) {
        SQLException error = new SQLTransactionRollbackException(
                "skiplocked: the transaction was rolled back, because " + reason + ". Run it again.",
                Transaction.ROLLED_BACK,
                cause);
        session.transaction.abandon(error);
        return error;
    }

    private boolean isDead() {
        try {
            return session.connection.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }
}
