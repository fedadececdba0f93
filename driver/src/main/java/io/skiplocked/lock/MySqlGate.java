package io.skiplocked.lock;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.database.Task;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.NamedLocks;
import io.skiplocked.sql.claim.TableStatements;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** MySQL's named locks, on the application's own connection, so that they die with it. */
final class MySqlGate extends NamedGate<String> {
    private static final String PREFIX = "skiplocked:";

    private final TableStatements table;
    private final String numberedPrefix;

    MySqlGate(Execution execution, TableStatements table) {
        super(execution);
        this.table = table;
        UUID digest = UUID.nameUUIDFromBytes(table.table.info.qualifiedName().getBytes(StandardCharsets.UTF_8));
        this.numberedPrefix =
                PREFIX + Long.toUnsignedString(digest.getLeastSignificantBits() >>> 2, Character.MAX_RADIX) + ":";
    }

    @Override
    String name(Key key) {
        if (table.hasNumberedNames) {
            return numberedPrefix + key.values().get(0);
        }
        ByteBuffer bytes = ByteBuffer.wrap(key.digest(table.table.info));
        return PREFIX + Long.toHexString(bytes.getLong()) + Long.toHexString(bytes.getLong());
    }

    /**
     * Scans for the first row whose name is free, and tries that name, so that no other claim has
     * time to finish the row in between. The transaction must hold no name yet.
     *
     * @return the row's key, no key if another claim was quicker, or null if no row is free
     */
    @Nullable
    List<Key> takeHead(ClaimStatements claim) throws SQLException {
        List<List<Key>> found;
        try {
            found = execution.list(
                    execution.session.connection,
                    claim.gateHead(),
                    List.of(1, numberedPrefix),
                    row -> "1".equals(tried(row.getString(2))) ? List.of(Key.read(row, 1, 1)) : List.of());
        } catch (SQLException e) {
            throw after(e, () -> execution.session.ask(NamedLocks.RELEASE_LAST, List.of()));
        }
        if (found.isEmpty()) {
            return null;
        }
        found.get(0).forEach(this::took);
        return found.get(0);
    }

    /** It runs outside the execution, because a cancelled statement would not say which locks it got. */
    @Override
    void lock(List<String> names, int most, Set<String> locked) throws SQLException {
        execution.check();
        List<String> arguments = new ArrayList<>(3 * names.size());
        names.forEach(name -> Collections.addAll(arguments, name, block(name), name));
        try {
            addTrue(execution.session.ask(NamedLocks.tryFirst(most, names.size()), arguments), names, locked);
        } catch (SQLException e) {
            throw after(e, () -> unlock(names));
        }
    }

    private String block(String name) {
        return name.startsWith(numberedPrefix) && !name.endsWith("+") ? NamedLocks.block(name) : name;
    }

    /** The server searches all of a session's names for each new one, so full blocks trade a hundred names for one. */
    @Override
    void merge(Set<String> granted, Set<String> merged) throws SQLException {
        Map<String, List<String>> blocks = granted.stream().collect(Collectors.groupingBy(this::block));
        for (Map.Entry<String, List<String>> block : blocks.entrySet()) {
            if (block.getValue().size() == NamedLocks.BLOCK) {
                lock(List.of(block.getKey()), 1, granted);
                if (granted.contains(block.getKey())) {
                    merged.addAll(block.getValue());
                    unlock(block.getValue());
                    block.getValue().forEach(granted::remove);
                }
            }
        }
    }

    /** Nothing says which locks a failed try got, and a release of a lock that it lacks does no harm. */
    private static SQLException after(SQLException failure, Task release) {
        try {
            release.run();
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    @Override
    void unlock(List<String> names) throws SQLException {
        for (int from = 0;
                from < names.size() && !execution.session.connection.isClosed();
                from += ClaimStatements.MAX_KEYS) {
            List<String> some = names.subList(from, Math.min(names.size(), from + ClaimStatements.MAX_KEYS));
            execution.session.ask(NamedLocks.release(some.size()), some);
        }
    }

    @Override
    Set<String> unlocked(List<String> names) throws SQLException {
        Set<String> free = new HashSet<>();
        List<String> arguments = new ArrayList<>(2 * names.size());
        names.forEach(name -> Collections.addAll(arguments, name, block(name)));
        addTrue(execution.session.ask(NamedLocks.areFree(names.size()), arguments), names, free);
        return free;
    }

    private static void addTrue(@Nullable String outcomes, List<String> names, Set<String> into) throws SQLException {
        String each = tried(outcomes);
        for (int i = 0; i < names.size(); i++) {
            if (each.charAt(i) == '1') {
                into.add(names.get(i));
            }
        }
    }

    private static String tried(@Nullable String outcomes) throws SQLException {
        if (outcomes == null) {
            throw new SQLTransientException(
                    "skiplocked: the server could not try a named lock. Run the claim again.", "HY000");
        }
        return outcomes;
    }
}
