package io.skiplocked.claim;

import io.skiplocked.connection.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The first candidates of a claim, in order, as one scan saw them. */
final class Page {
    final List<Key> keys;
    /** Whether the claim's own scan found that there are no more. */
    final boolean last;

    /** When the scan began, by {@link System#nanoTime}. */
    final long scanned;

    private volatile @Nullable Page unheld;

    Page(List<Key> keys, boolean last, long scanned) {
        this.scanned = scanned;
        this.keys = keys;
        this.last = last;
    }

    /** The page without held rows. The first claim to ask finds that out for all that share the page. */
    Page without(Predicate<Key> isHeld) {
        Page rest = unheld;
        if (rest == null) {
            List<Key> free = new ArrayList<>(keys);
            free.removeIf(isHeld);
            rest = new Page(free, false, scanned);
            unheld = rest;
        }
        return rest;
    }
}
