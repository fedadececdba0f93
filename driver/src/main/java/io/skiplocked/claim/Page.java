package io.skiplocked.claim;

import io.skiplocked.connection.Key;
import java.util.List;

/** The first candidates of a claim, in order, as one scan saw them. */
final class Page {
    final List<Key> keys;
    /** Whether the claim's own scan found that there are no more. */
    final boolean last;

    /** When the scan began, by {@link System#nanoTime}. */
    final long scanned;

    Page(List<Key> keys, boolean last, long scanned) {
        this.scanned = scanned;
        this.keys = keys;
        this.last = last;
    }
}
