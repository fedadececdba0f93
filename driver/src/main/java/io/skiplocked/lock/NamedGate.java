package io.skiplocked.lock;

import static java.util.stream.Collectors.toList;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Hold;
import io.skiplocked.connection.Key;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** A gate whose locks are known by a name made from the key, and kept for the transaction in a set. */
abstract class NamedGate<N> implements Gate {
    /** The names that a transaction has. Its targets free no rows at a savepoint, so there is one set. */
    private final class Names implements Hold {
        final Set<N> held = ConcurrentHashMap.newKeySet();

        @Override
        public void release(boolean committed) throws SQLException {
            if (!held.isEmpty()) {
                unlock(new ArrayList<>(held));
                held.clear();
            }
        }
    }

    final Execution execution;

    private final Map<Key, N> lastTaken = new HashMap<>();

    NamedGate(Execution execution) {
        this.execution = execution;
    }

    abstract N name(Key key);

    /** Notes a key whose name was taken in some other way than by {@link #take}. */
    final void took(Key key) {
        N name = name(key);
        held().add(name);
        lastTaken.put(key, name);
    }

    /** Locks the first free names, up to the limit, and adds each to the set as it is locked. */
    abstract void lock(List<N> names, int most, Set<N> locked) throws SQLException;

    abstract void unlock(List<N> names) throws SQLException;

    abstract Set<N> unlocked(List<N> names) throws SQLException;

    @Override
    public final List<Key> take(List<Key> keys, int most) throws SQLException {
        Set<N> held = held();
        List<N> names = names(keys);
        List<Key> taken = new ArrayList<>();
        lastTaken.clear();
        for (int from = 0; from < keys.size() && taken.size() < most; ) {
            if (held.contains(names.get(from))) {
                taken.add(keys.get(from++));
                continue;
            }
            int to = from;
            while (to < keys.size() && !held.contains(names.get(to))) {
                to++;
            }
            lock(names.subList(from, to), most - taken.size(), held);
            for (; from < to; from++) {
                if (held.contains(names.get(from))) {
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
            names.forEach(held()::remove);
        }
    }

    @Override
    public final List<Key> free(List<Key> keys) throws SQLException {
        List<N> names = names(keys);
        Set<N> unlocked = unlocked(names);
        Set<N> held = held();
        return IntStream.range(0, keys.size())
                .filter(i -> unlocked.contains(names.get(i)) || held.contains(names.get(i)))
                .mapToObj(keys::get)
                .collect(toList());
    }

    private List<N> names(List<Key> keys) {
        List<N> names = new ArrayList<>(keys.size());
        keys.forEach(key -> names.add(name(key)));
        return names;
    }

    @SuppressWarnings("unchecked") // Each kind of gate owns its hold, so the names are of its type.
    private Set<N> held() {
        return execution.session.transaction.span().hold(getClass(), NamedGate.Names.class, () -> new Names()).held;
    }
}
