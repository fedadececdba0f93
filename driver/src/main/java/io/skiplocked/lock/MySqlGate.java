package io.skiplocked.lock;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.database.Task;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.NamedLocks;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Sql;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** MySQL's named locks, on the application's own connection, so that they die with it. */
final class MySqlGate extends NamedGate<String> {

    private final TableStatements table;

    /** The last row that {@link #takeHead} found. No row before it was free when it was passed. */
    private @Nullable Key lastHead;

    MySqlGate(Execution execution, TableStatements table) {
        super(execution);
        this.table = table;
    }

    @Override
    String name(Key key) {
        if (table.namePrefix != null) {
            return table.namePrefix + key.values().get(0);
        }
        ByteBuffer bytes = ByteBuffer.wrap(key.digest(table.table.info));
        return NamedLocks.PREFIX + Long.toHexString(bytes.getLong()) + Long.toHexString(bytes.getLong());
    }

    /** Only success says anything: the timer may have fired before or after the name was taken. */
    @Override
    public List<Key> takeWithRow(Key key, boolean withColumns, List<Row> locked) throws SQLException {
        if (!table.canLockWithName() || !isFirstToLock()) {
            return take(List.of(key), 1);
        }
        try {
            locked.addAll(lockWithName(key, withColumns));
        } catch (SQLException e) {
            throw Task.after(e, () -> keepIfOwn(key));
        }
        if (locked.isEmpty()) {
            return keepIfOwn(key) ? List.of(key) : take(List.of(key), 1);
        }
        took(key);
        return List.of(key);
    }

    /** A statement that failed may have kept its row lock, so its name must stay too. */
    private boolean keepIfOwn(Key key) throws SQLException {
        boolean own = isTrue(execution.session.ask(NamedLocks.IS_OWN, List.of(name(key))));
        if (own) {
            took(key);
        }
        return own;
    }

    private List<Row> lockWithName(Key key, boolean withColumns) throws SQLException {
        String name = name(key);
        try {
            return execution.rows(
                    execution.session.connection,
                    table.lockWithName(withColumns),
                    Key.arguments(0, List.of(key), name, block(name)),
                    table.keyWidth());
        } catch (SQLException e) {
            if (!execution.session.database().classify(e).isFailedTry(false)) {
                throw e;
            }
            return List.of();
        }
    }

    /** Then no name of the transaction's own looks held, and a deadlock would undo nothing. */
    private boolean isFirstToLock() {
        return !execution.session.transaction.hasSomethingToLose() && holdsNone();
    }

    @Override
    public boolean canTakeHead(ClaimStatements claim) {
        return claim.head.canGate() && isFirstToLock();
    }

    @Override
    public @Nullable List<Key> takeHead(ClaimStatements claim) throws SQLException {
        List<Key> next = lastHead != null && claim.head.canGateNext()
                ? takeFound(claim.head.gateNext(), lastHead.values().get(0))
                : null;
        return next != null ? next : takeFound(claim.head.gate(), null);
    }

    private @Nullable List<Key> takeFound(Sql head, @Nullable Object after) throws SQLException {
        List<Map.Entry<Key, Boolean>> found;
        try {
            found = execution.list(
                    execution.session.connection,
                    head,
                    Arrays.asList(1, table.namePrefix, after),
                    row -> Map.entry(Key.read(row, 1, 1), isTrue(row.getString(2))));
        } catch (SQLException e) {
            throw Task.after(e, () -> execution.session.ask(NamedLocks.RELEASE_LAST, List.of()));
        }
        if (found.isEmpty()) {
            return null;
        }
        lastHead = found.get(0).getKey();
        List<Key> taken = found.get(0).getValue() ? List.of(lastHead) : List.of();
        taken.forEach(this::took);
        return taken;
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
            // Nothing says which locks a failed try got, and a release of a lock that it lacks does no harm.
            throw Task.after(e, () -> unlock(names));
        }
    }

    private String block(String name) {
        String prefix = table.namePrefix;
        return prefix != null && name.startsWith(prefix) && !name.endsWith("+") ? NamedLocks.block(name) : name;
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

    private static boolean isTrue(@Nullable String outcome) throws SQLException {
        return tried(outcome).equals("1");
    }

    private static String tried(@Nullable String outcomes) throws SQLException {
        if (outcomes == null) {
            throw new SQLTransientException(
                    "skiplocked: the server could not try a named lock. Run the claim again.", "HY000");
        }
        return outcomes;
    }
}
