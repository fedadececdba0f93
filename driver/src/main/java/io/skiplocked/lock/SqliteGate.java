package io.skiplocked.lock;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.database.Sqlite;
import io.skiplocked.sql.model.TableInfo;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One byte of a {@link LockFile} for each row of SQLite. */
final class SqliteGate extends NamedGate<Long> {
    private final LockFile file;
    private final TableInfo table;

    SqliteGate(Execution execution, TableInfo table) {
        super(execution);
        this.table = table;
        this.file = execution.session.peers().shared(LockFile.class, peers -> LockFile.of((Sqlite) peers.database));
    }

    @Override
    Long name(Key key) {
        return ByteBuffer.wrap(key.digest(table)).getLong() >>> 2;
    }

    @Override
    void lock(List<Long> names, int most, Set<Long> locked) throws SQLException {
        int left = most;
        for (int i = 0; i < names.size() && left > 0; i++) {
            if (file.tryLock(names.get(i))) {
                locked.add(names.get(i));
                left--;
            }
        }
    }

    @Override
    void unlock(List<Long> names) throws SQLException {
        for (long name : names) {
            file.unlock(name);
        }
    }

    @Override
    Set<Long> unlocked(List<Long> names) throws SQLException {
        Set<Long> free = new HashSet<>();
        for (long name : names) {
            if (file.tryLock(name)) {
                file.unlock(name);
                free.add(name);
            }
        }
        return free;
    }
}
