package io.skiplocked.lock;

import static java.util.stream.Collectors.toList;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Hold;
import io.skiplocked.connection.Key;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** A gate whose locks are known by a name made from the key, and kept for the transaction in a set. */
abstract class NamedGate<N> implements Gate {
    private static final int MERGE_EVERY = 1000;

    /** The names that a transaction has. Its targets keep rows past a savepoint, so there is one set. */
    private final class Names implements Hold {
        /** The locks that are to be freed. */
        final Set<N> granted = ConcurrentHashMap.newKeySet();
        /** The rows whose own locks have been traded for fewer. */
        final Set<N> merged = new HashSet<>(0);

        int mergeAt = MERGE_EVERY;

        boolean has(N name) {
            return granted.contains(name) || merged.contains(name);
        }

        @Override
        public void release(boolean committed) throws SQLException {
            if (!granted.isEmpty()) {
                unlock(new ArrayList<>(granted));
                granted.clear();
            }
        }
    }

    final Execution execution;
    private final Map<Key, N> lastTaken = new HashMap<>();

    NamedGate(Execution execution) {
        this.execution = execution;
    }

    abstract N name(Key key);

    /** Locks the first free names, up to the limit, and adds each to the set as it is locked. */
    abstract void lock(List<N> names, int most, Set<N> locked) throws SQLException;

    abstract void unlock(List<N> names) throws SQLException;

    abstract Set<N> unlocked(List<N> names) throws SQLException;

    /** May trade granted locks for fewer that hold the same rows, and moves those that it gave up to the other set. */
    void merge(Set<N> granted, Set<N> merged) throws SQLException {}

    final boolean holdsNone() {
        return held().granted.isEmpty();
    }

    /** Notes a key whose name was taken in some other way than by {@link #take}. */
    final void took(Key key) {
        N name = name(key);
        held().granted.add(name);
        lastTaken.put(key, name);
    }

    @Override
    public final List<Key> take(List<Key> keys, int most) throws SQLException {
        Names held = held();
        if (held.granted.size() >= held.mergeAt) {
            merge(held.granted, held.merged);
            held.mergeAt = held.granted.size() + MERGE_EVERY;
        }
        List<N> names = names(keys);
        List<Key> taken = new ArrayList<>();
        lastTaken.clear();
        for (int from = 0; from < keys.size() && taken.size() < most; ) {
            if (held.has(names.get(from))) {
                taken.add(keys.get(from++));
                continue;
            }
            int to = from;
            while (to < keys.size() && !held.has(names.get(to))) {
                to++;
            }
            lock(names.subList(from, to), most - taken.size(), held.granted);
            for (; from < to; from++) {
                if (held.has(names.get(from))) {
                    taken.add(keys.get(from));
                    lastTaken.put(keys.get(from), names.get(from));
                }
            }
        }
        return taken;
    }

    @Override
    public final void giveBack(List<Key> keys) throws SQLException {
        List<N> names =
                keys.stream().map(lastTaken::remove).filter(Objects::nonNull).collect(toList());
        if (!names.isEmpty()) {
            unlock(names);
            names.forEach(held().granted::remove);
        }
    }

    @Override
    public final List<Key> free(List<Key> keys) throws SQLException {
        List<N> names = names(keys);
        Set<N> unlocked = unlocked(names);
        Names held = held();
        return IntStream.range(0, keys.size())
                .filter(i -> unlocked.contains(names.get(i)) || held.has(names.get(i)))
                .mapToObj(keys::get)
                .collect(toList());
    }

    private List<N> names(List<Key> keys) {
        List<N> names = new ArrayList<>(keys.size());
        keys.forEach(key -> names.add(name(key)));
        return names;
    }

    @SuppressWarnings("unchecked") // Each kind of gate owns its hold, so the names are of its type.
    private Names held() {
        return execution.session.transaction.span().hold(getClass(), NamedGate.Names.class, () -> new Names());
    }
}
