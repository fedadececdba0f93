package io.skiplocked.lock;

import io.skiplocked.connection.Peers;
import io.skiplocked.database.Sqlite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Byte locks on an empty file beside a SQLite database, which the system frees when a process
 * dies. Closing any channel to the file drops all of a process's locks, so the JVM has just one.
 */
final class LockFile implements Peers.Closing {
    static final String SUFFIX = "-skiplocked";

    private static final Map<Object, LockFile> OPEN = new HashMap<>();
    private static final ReentrantLock OPENING = new ReentrantLock();

    private final Sqlite database;
    /** Settles a byte among this JVM's threads. A database in memory needs no more than that. */
    private final Map<Long, Optional<FileLock>> locks = new ConcurrentHashMap<>();

    private volatile @Nullable FileChannel channel;
    private int users;

    private LockFile(Sqlite database) {
        this.database = database;
    }

    static LockFile of(Sqlite database) {
        OPENING.lock();
        try {
            LockFile file = OPEN.computeIfAbsent(database.identity, unused -> new LockFile(database));
            file.users++;
            return file;
        } finally {
            OPENING.unlock();
        }
    }

    boolean tryLock(long position) throws SQLException {
        if (locks.putIfAbsent(position, Optional.empty()) != null) {
            return false;
        }
        if (database.file == null) {
            return true;
        }
        FileLock lock = null;
        try {
            lock = channel(database.file).tryLock(position, 1, false);
        } catch (OverlappingFileLockException e) {
            // A copy of the driver in another class loader holds it.
            return false;
        } catch (IOException e) {
            throw failure(e);
        } finally {
            if (lock == null) {
                locks.remove(position);
            }
        }
        if (lock != null) {
            locks.put(position, Optional.of(lock));
        }
        return lock != null;
    }

    void unlock(long position) throws SQLException {
        try {
            FileLock lock = locks.getOrDefault(position, Optional.empty()).orElse(null);
            if (lock != null && lock.isValid()) {
                lock.release();
            }
            locks.remove(position);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private FileChannel channel(Path databaseFile) throws IOException {
        OPENING.lock();
        try {
            FileChannel open = channel;
            if (open == null) {
                open = FileChannel.open(
                        Path.of(databaseFile + SUFFIX), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                channel = open;
            }
            return open;
        } finally {
            OPENING.unlock();
        }
    }

    @Override
    public void close() {
        OPENING.lock();
        try {
            FileChannel open = channel;
            if (--users == 0 && OPEN.remove(database.identity) != null && open != null) {
                open.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            OPENING.unlock();
        }
    }

    private SQLException failure(IOException cause) {
        return new SQLException(
                "skiplocked: cannot lock " + database.file + SUFFIX
                        + ". Every worker needs to write that file, on a local file system.",
                "HY000",
                cause);
    }
}
