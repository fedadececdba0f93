package io.skiplocked.claim;

import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The keys that a claim has yet to try, in order. No key comes up twice. */
final class Candidates {
    private final Scanner scanner;
    private final Deque<Key> queue = new ArrayDeque<>();
    /** Keys that have been tried or put off. */
    private final Set<Key> seen = new HashSet<>();

    private final Deque<Key> putOff = new ArrayDeque<>();
    private List<Key> lastPage = List.of();
    private boolean scannedAll;
    private long scanned;

    private final Set<Key> excluded;
    private boolean retained;

    Candidates(Scanner scanner, Set<Key> excluded) {
        this.excluded = excluded;
        this.scanner = scanner;
    }

    /** Makes sure that a key is at hand, and returns false if there is none left anywhere. */
    boolean refill(int wanted) throws SQLException {
        while (queue.isEmpty() && !scannedAll) {
            Page page = scanner.readAhead(wanted);
            if (page == null) {
                page = scanner.next(wanted);
                scannedAll = page.last;
                lastPage = page.keys;
            }
            scanned = page.scanned;
            queue.addAll(page.keys);
            dropSeen();
        }
        return !isExhausted();
    }

    /** Whether it is certain, without another scan, that no key is left. */
    boolean isExhausted() {
        return scannedAll && queue.isEmpty() && putOff.isEmpty();
    }

    /** Whether only keys that were put off remain. */
    boolean isAtLastResort() {
        return scannedAll && queue.isEmpty();
    }

    /** The next key at hand, or null. */
    @Nullable
    Key poll() {
        Key key = queue.poll();
        if (key != null) {
            seen.add(key);
            dropSeen();
        }
        return key;
    }

    List<Key> poll(int most) {
        return drain(this::poll, most);
    }

    /** Takes keys until there are so many, or the source gives null. */
    static List<Key> drain(Supplier<@Nullable Key> source, int most) {
        List<Key> keys = new ArrayList<>();
        for (Key key = source.get(); key != null; key = keys.size() < most ? source.get() : null) {
            keys.add(key);
        }
        return keys;
    }

    /** Notes a key that the claim has tried without a scan. */
    void exclude(Key key) {
        seen.add(key);
    }

    /** How many keys have been tried or put off. */
    int seen() {
        return seen.size();
    }

    boolean hasScanned() {
        return scannedAll || !seen.isEmpty();
    }

    /** Drops the keys that a scan of every eligible row did not list, once there has been one. */
    void retainListed(Set<Key> keys) {
        if (scannedAll && !retained && !keys.isEmpty()) {
            keys.retainAll(new HashSet<>(lastPage));
        }
        retained = scannedAll;
    }

    /** Keeps a key that is probably held, to be tried only before the claim would end short. */
    void putOff(Key key) {
        putOff.add(key);
    }

    List<Key> takePutOff(int most) {
        return drain(putOff::poll, most);
    }

    /** Returns keys that were not tried after all to the front. */
    void unread(List<Key> keys, boolean werePutOff) {
        for (int i = keys.size() - 1; i >= 0; i--) {
            (werePutOff ? putOff : queue).addFirst(keys.get(i));
            if (!werePutOff) {
                seen.remove(keys.get(i));
            }
        }
    }

    /** Sorts rows that were locked out of turn as the last scan had them. */
    void sort(List<Row> rows) {
        Map<Key, Integer> positions = new HashMap<>();
        rows.forEach(row -> positions.put(row.key(), -1));
        for (int i = 0; i < lastPage.size(); i++) {
            positions.replace(lastPage.get(i), i);
        }
        rows.sort(Comparator.comparing(row -> positions.get(row.key())));
    }

    /** When the scan began that listed the keys at hand. */
    long scanned() {
        return scanned;
    }

    /** Changes with every scan. */
    Object page() {
        return lastPage;
    }

    private void dropSeen() {
        while (!queue.isEmpty() && (seen.contains(queue.peek()) || excluded.contains(queue.peek()))) {
            queue.poll();
        }
    }
}
