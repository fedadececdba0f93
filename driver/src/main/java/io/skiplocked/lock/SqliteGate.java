package io.skiplocked.lock;

import static java.util.Objects.requireNonNull;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.database.Sqlite;
import io.skiplocked.sql.claim.TableStatements;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** One byte of a {@link LockFile} for each row of SQLite. */
final class SqliteGate extends NamedGate<Long> {
    private final LockFile file;
    private final TableStatements table;

    SqliteGate(Execution execution, TableStatements table) {
        super(execution);
        this.table = table;
        this.file = execution.session.peers().shared(LockFile.class, peers -> LockFile.of((Sqlite) peers.database));
    }

    /** Rows with consecutive numbers get neighbouring bytes. Larger numbers would wrap around, so they are digested. */
    @Override
    Long name(Key key) {
        Object first = key.values().get(0);
        boolean numbered =
                table.keyWidth() == 1 && first instanceof Long && (Long) first >= 0 && (Long) first < LockFile.BYTES;
        long place = numbered
                ? table.digest + (Long) requireNonNull(first)
                : ByteBuffer.wrap(key.digest(table.table.info)).getLong();
        return Math.floorMod(place, LockFile.BYTES);
    }

    /** The JVM and the system both go through all of a file's locks for each new one, so a run of bytes takes just one. */
    @Override
    public boolean takeTogether(List<Key> keys) throws SQLException {
        if (keys.size() == 1) {
            return false;
        }
        long[] places = keys.stream().mapToLong(this::name).sorted().toArray();
        boolean taken = IntStream.range(1, places.length).allMatch(i -> places[i] == places[0] + i)
                && file.tryLock(places[0], places.length);
        if (taken) {
            keys.forEach(this::took);
        }
        return taken;
    }

    @Override
    void lock(List<Long> names, int most, Set<Long> locked) throws SQLException {
        int left = most;
        for (int i = 0; i < names.size() && left > 0; i++) {
            if (file.tryLock(names.get(i), 1)) {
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
            if (file.tryLock(name, 1)) {
                file.unlock(name);
                free.add(name);
            }
        }
        return free;
    }
}
