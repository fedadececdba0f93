package io.skiplocked.connection;

import io.skiplocked.database.Task;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Wakes one of this JVM's writers as soon as SQLite's write lock is free, where SQLite would have
 * them all sleep and ask again. It is only a hint: the lock decides, so a turn that is never ended costs one wait.
 */
final class WriteTurns {
    private static final long PATIENCE_MILLIS = 100;

    /** Behind longer turns, a waiter would leave other processes too few gaps in which to get the lock. */
    private static final long QUICK_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

    private final Semaphore free = new Semaphore(1);
    private volatile long began;
    private volatile boolean worthWaiting;

    /** Runs the statement that takes the write lock. */
    void begin(Task lock) throws SQLException {
        try {
            // One waiter is enough to keep the lock busy.
            free.tryAcquire(worthWaiting && !free.hasQueuedThreads() ? PATIENCE_MILLIS : 0, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        try {
            lock.run();
        } catch (SQLException e) {
            throw Task.after(e, () -> end(0));
        }
        began = System.nanoTime();
    }

    /** Ends whichever turn is under way, after so many statements that wrote. */
    void end(long writes) {
        // A single write takes less time than it takes to wake a thread.
        worthWaiting = writes > 1 && System.nanoTime() - began < QUICK_NANOS;
        if (free.availablePermits() == 0) {
            free.release();
        }
    }
}
