package io.skiplocked.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** Begins and ends transactions and savepoints on a real connection, through JDBC. */
class Boundaries {
    final Connection real;

    Boundaries(Connection real) {
        this.real = real;
    }

    void setAutoCommit(boolean on) throws SQLException {
        real.setAutoCommit(on);
    }

    void beforeWrite() throws SQLException {}

    void commit() throws SQLException {
        real.commit();
    }

    /** Whether the transaction is still open, and may be committed again, after a commit has failed. */
    boolean survivesFailedCommit() {
        return false;
    }

    /** Whether the database has rolled back by itself, though its last error does not say so. */
    boolean wasRolledBack() {
        return false;
    }

    void rollback() throws SQLException {
        real.rollback();
    }

    Savepoint savepoint(@Nullable String name) throws SQLException {
        return name == null ? real.setSavepoint() : real.setSavepoint(name);
    }

    void rollback(Savepoint savepoint) throws SQLException {
        real.rollback(savepoint);
    }

    void release(Savepoint savepoint) throws SQLException {
        real.releaseSavepoint(savepoint);
    }
}
