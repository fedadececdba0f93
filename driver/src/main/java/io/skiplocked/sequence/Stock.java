package io.skiplocked.sequence;

import io.skiplocked.connection.Session;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What this process has of one sequence. */
final class Stock {
    private final Queue<Block> blocks = new ConcurrentLinkedQueue<>();
    private final AtomicLong reserved = new AtomicLong();
    private volatile @Nullable Block newest;
    private volatile long refilled;

    /** The oldest block that a session may use, which may turn out to be used up. */
    @Nullable
    Block blockFor(Session session) {
        for (Block block : blocks) {
            Session owner = block.uncommittedIn;
            if (owner == null || owner == session) {
                return block;
            }
        }
        return null;
    }

    void add(Block block) {
        reserved.accumulateAndGet(block.end, Math::max);
        newest = block;
        refilled = System.nanoTime();
        if (block.spec.cache > 1) {
            blocks.add(block);
        }
    }

    void remove(Block block) {
        blocks.remove(block);
    }

    /** Shares the blocks that a session has committed, and drops those that it has undone, which another process may reserve. */
    void settle(Session session, boolean committed) {
        if (committed) {
            blocks.stream()
                    .filter(block -> block.uncommittedIn == session)
                    .forEach(block -> block.uncommittedIn = null);
        } else {
            blocks.removeIf(block -> block.uncommittedIn == session);
        }
    }

    /** How many values are drawn at least. It matters on SQLite alone, where a rollback can take a reservation back. */
    long reserved() {
        return reserved.get();
    }

    long sizeOfNext() {
        Block last = newest;
        return last == null ? 0 : last.sizeOfNext(System.nanoTime() - refilled);
    }
}
