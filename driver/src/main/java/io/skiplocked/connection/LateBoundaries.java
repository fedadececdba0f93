package io.skiplocked.connection;

import io.skiplocked.database.Queries;
import io.skiplocked.sql.model.Sql;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Begins SQLite's transaction at the first write, and with the write lock. One that began with a
 * read could never write after another worker had committed.
 */
final class LateBoundaries extends Boundaries {
    private static final Sql BEGIN = new Sql("BEGIN IMMEDIATE", List.of());
    private static final Sql COMMIT = new Sql("COMMIT", List.of());

    private final OwnStatements statements;
    private final WriteTurns turns;
    private boolean autoCommit = true;
    private boolean begun;
    private long writes;
    private int savepoints;

    LateBoundaries(OwnStatements statements, Peers peers) {
        super(statements.own);
        this.turns = peers.shared(WriteTurns.class, unused -> new WriteTurns());
        this.statements = statements;
    }

    @Override
    void setAutoCommit(boolean on) throws SQLException {
        if (on) {
            commit();
        }
        autoCommit = on;
    }

    @Override
    void beforeWrite() throws SQLException {
        if (!autoCommit && !begun) {
            turns.begin(() -> statements.change(BEGIN, List.of()));
            begun = true;
            writes = 0;
        }
        writes++;
    }

    @Override
    void commit() throws SQLException {
        if (begun) {
            statements.change(COMMIT, List.of());
            begun = false;
            turns.end(writes);
        }
    }

    @Override
    boolean survivesFailedCommit() {
        return true;
    }

    /** An interrupt, a full disk or OR ROLLBACK can do that. Only BEGIN tells, by failing inside a transaction. */
    @Override
    boolean wasRolledBack() {
        try {
            if (begun) {
                Queries.run(real, "BEGIN");
            }
            return begun;
        } catch (SQLException stillOpen) {
            return false;
        }
    }

    @Override
    void rollback() throws SQLException {
        if (begun) {
            begun = false;
            Queries.run(real, "ROLLBACK");
            turns.end(writes);
        }
    }

    @Override
    Savepoint savepoint(@Nullable String name) throws SQLException {
        beforeWrite();
        Numbered savepoint = new Numbered(++savepoints, name);
        Queries.run(real, "SAVEPOINT " + savepoint);
        return savepoint;
    }

    @Override
    void rollback(Savepoint savepoint) throws SQLException {
        Queries.run(real, "ROLLBACK TO " + savepoint);
    }

    @Override
    void release(Savepoint savepoint) throws SQLException {
        Queries.run(real, "RELEASE " + savepoint);
    }

    private static final class Numbered implements Savepoint {
        private final int id;
        private final @Nullable String name;

        Numbered(int id, @Nullable String name) {
            this.id = id;
            this.name = name;
        }

        @Override
        public int getSavepointId() {
            return id;
        }

        @Override
        public @Nullable String getSavepointName() {
            return name;
        }

        @Override
        public String toString() {
            return "skiplocked_" + id;
        }
    }
}
