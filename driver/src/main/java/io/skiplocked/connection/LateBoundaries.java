package io.skiplocked.connection;

import io.skiplocked.database.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/**
 * Begins SQLite's transaction at the first write, and with the write lock. One that began with a
 * read could never write after another worker had committed.
 */
final class LateBoundaries extends Boundaries {
    private boolean autoCommit = true;
    private boolean begun;
    private int savepoints;

    LateBoundaries(Connection real) {
        super(real);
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
            Queries.run(real, "BEGIN IMMEDIATE");
            begun = true;
        }
    }

    @Override
    void commit() throws SQLException {
        if (begun) {
            Queries.run(real, "COMMIT");
            begun = false;
        }
    }

    @Override
    boolean survivesFailedCommit() {
        return true;
    }

    @Override
    void rollback() throws SQLException {
        if (begun) {
            begun = false;
            Queries.run(real, "ROLLBACK");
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
