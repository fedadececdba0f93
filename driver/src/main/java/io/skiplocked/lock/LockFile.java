package io.skiplocked.lock;

import io.skiplocked.connection.Peers;
import io.skiplocked.database.Sqlite;
import io.skiplocked.sql.model.Refusal;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Byte locks on an empty file beside a SQLite database, which the system frees when a process
 * dies. Closing any channel to the file drops all of a process's locks, so the JVM has just one.
 */
final class LockFile implements Peers.Closing {
    static final String SUFFIX = "-skiplocked";

    /** How many bytes there are to lock. */
    static final long BYTES = (1L << 62) - 1;

    /** Earlier versions lock rows below this. A shared lock there keeps them from taking a row a second time. */
    private static final long START = 1L << 62;

    /** Neighbouring bytes under one lock of the system, which goes with the last of them. */
    private static final class Run {
        final AtomicInteger bytes;
        volatile @Nullable FileLock lock;

        Run(int bytes) {
            this.bytes = new AtomicInteger(bytes);
        }
    }

    private static final Map<Object, LockFile> OPEN = new HashMap<>();
    private static final ReentrantLock OPENING = new ReentrantLock();

    private final Sqlite database;
    /** Settles a byte among this JVM's threads. A database in memory needs no more than that. */
    private final Map<Long, Run> locks = new ConcurrentHashMap<>();

    private volatile @Nullable FileChannel channel;
    private boolean fenced;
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

    /** Locks so many bytes from a position on, or none. */
    boolean tryLock(long position, int bytes) throws SQLException {
        Run run = new Run(bytes);
        int entered = 0;
        while (entered < bytes && locks.putIfAbsent(position + entered, run) == null) {
            entered++;
        }
        boolean locked = false;
        try {
            locked = entered == bytes && lockOnDisk(run, position, bytes);
            return locked;
        } finally {
            for (int i = 0; !locked && i < entered; i++) {
                locks.remove(position + i);
            }
        }
    }

    private boolean lockOnDisk(Run run, long position, int bytes) throws SQLException {
        if (database.file == null) {
            return true;
        }
        try {
            run.lock = channel(database.file).tryLock(START + position, bytes, false);
            return run.lock != null;
        } catch (OverlappingFileLockException e) {
            // A copy of the driver in another class loader holds it, or a run that is just being freed.
            return false;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void unlock(long position) throws SQLException {
        Run run = locks.get(position);
        FileLock lock = run == null || run.bytes.decrementAndGet() > 0 ? null : run.lock;
        try {
            if (lock != null && lock.isValid()) {
                lock.release();
            }
            locks.remove(position);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private FileChannel channel(Path databaseFile) throws IOException, SQLException {
        OPENING.lock();
        try {
            FileChannel open = channel;
            if (open == null) {
                open = FileChannel.open(
                        Path.of(databaseFile + SUFFIX),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE);
                channel = open;
            }
            fenced = fenced || fence(open);
            return open;
        } finally {
            OPENING.unlock();
        }
    }

    private static boolean fence(FileChannel open) throws IOException, SQLException {
        try {
            if (open.tryLock(0, START, true) == null) {
                throw Refusal.of(
                        "a worker with an earlier version of the driver holds rows of this database, by other locks",
                        "Stop the workers that run that version");
            }
            return true;
        } catch (OverlappingFileLockException heldByAnotherCopy) {
            return false;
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
