package io.skiplocked.lock;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Session;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Locks rows of one table for one claim: first the gate, if there is one, then the row lock. */
public final class Locker {
    private static final int PATIENCE_MILLIS = 128;
    private static final int HEAD_TRIES = 8;

    public final TableStatements table;
    public final Holdings holdings;

    private final Execution execution;
    private final Session session;
    private final ClaimStatements claim;
    private final @Nullable Gate gate;
    private final @Nullable RowLock rowLock;

    private boolean metStaleKeys;

    Locker(
            Execution execution,
            ClaimStatements claim,
            TableStatements table,
            Holdings holdings,
            @Nullable Gate gate,
            @Nullable RowLock rowLock) {
        this.execution = execution;
        this.session = execution.session;
        this.claim = claim;
        this.table = table;
        this.holdings = holdings;
        this.gate = gate;
        this.rowLock = rowLock;
    }

    public boolean hasGate() {
        return gate != null;
    }

    /** Whether {@link #takeHead} can be used for so many rows. */
    public boolean canTakeHead(int most) {
        return gate == null ? claim.head.canLock() : most == 1 && gate.canTakeHead(claim);
    }

    /**
     * Locks and reads the first free rows without a scan of its own. It may get too few: if more rows
     * are held than its reach allows for, or if one is held outside.
     */
    public Attempt takeHead(int most, long reach, LongConsumer scanTime) throws SQLException {
        long start = System.nanoTime();
        if (gate == null) {
            Sql head = most == 1 && holdings.seemAllFree() && claim.head.canLockTop()
                    ? claim.head.lockTop()
                    : claim.head.lock();
            List<Row> rows = execution.rows(session.connection, head, List.of(most, reach), table.keyWidth());
            scanTime.accept(System.nanoTime() - start);
            settle(List.of(), rows);
            return new Attempt(rows, rows.size(), List.of());
        }
        for (int tries = 0; tries < HEAD_TRIES; tries++) {
            List<Key> head = gate.takeHead(claim);
            if (tries == 0) {
                scanTime.accept(System.nanoTime() - start);
            }
            if (head == null) {
                break;
            }
            List<Row> rows = head.isEmpty() ? List.of() : lock(head, true);
            List<Key> locked = settle(head, rows);
            if (!rows.isEmpty() || head.stream().anyMatch(holdings::wasHeldOutside)) {
                return new Attempt(rows, 1, without(head, locked));
            }
        }
        return new Attempt(List.of(), 0, List.of());
    }

    /** Locks the first rows that are free and pass the table's own filter, and at most so many. */
    public Attempt take(List<Key> keys, int most, boolean withColumns) throws SQLException {
        if (gate == null && keys.size() > most && table.canLockFirst()) {
            List<Row> rows = Attempt.inOrder(
                    ((SkippingRowLock) requireNonNull(rowLock)).lockFirst(keys, most, withColumns), keys);
            return attempt(keys, most, Row.keys(rows), rows);
        }
        // Without its columns a row has yet to pass the rest of the filter, and may be given back alone.
        if (gate != null && withColumns && keys.size() <= most && gate.takeTogether(keys)) {
            List<Row> rows = Attempt.inOrder(lock(keys, true), keys);
            if (rows.size() == keys.size()) {
                return attempt(keys, most, keys, rows);
            }
            Row.closeAll(rows);
            gate.giveBack(keys);
        }
        List<Row> rows = new ArrayList<>();
        List<Key> reached = pass(keys, most, withColumns, rows);
        if (rows.isEmpty() && !reached.isEmpty()) {
            rows = lockPatiently(reached, withColumns);
        }
        return attempt(keys, most, reached, Attempt.inOrder(rows, reached));
    }

    private Attempt attempt(List<Key> keys, int most, List<Key> reached, List<Row> rows) throws SQLException {
        List<Key> locked = settle(reached, rows);
        int tried = reached.size() < most ? keys.size() : keys.indexOf(reached.get(reached.size() - 1)) + 1;
        return new Attempt(rows, tried, without(keys.subList(0, tried), locked));
    }

    /** The first keys that pass the gate. A row that is locked on the way goes to the list. */
    private List<Key> pass(List<Key> keys, int most, boolean withColumns, List<Row> locked) throws SQLException {
        if (gate == null) {
            return keys.subList(0, Math.min(most, keys.size()));
        }
        return keys.size() == 1 && holdings.isUncontested(keys.get(0), session.transaction)
                ? gate.takeWithRow(keys.get(0), withColumns, locked)
                : gate.take(worthGating(keys, most), most);
    }

    /** Tells the transaction and the gate which of the keys that passed the gate were locked, and returns those. */
    private List<Key> settle(List<Key> reached, List<Row> rows) throws SQLException {
        List<Key> locked = Row.keys(rows);
        if (!rows.isEmpty()) {
            session.transaction.locked(table.table.info);
        }
        if (gate != null) {
            gate.locked(locked);
            if (locked.size() != reached.size()) {
                gate.giveBack(without(reached, locked));
                metStaleKeys = true;
            }
        }
        return locked;
    }

    /**
     * The gate is open for a row that has been finished, too. Going through those one by one is
     * slower than other workers finish rows, so one unlocked read weeds them out.
     */
    private List<Key> worthGating(List<Key> keys, int most) throws SQLException {
        if (!metStaleKeys || keys.size() <= most) {
            return keys;
        }
        Sql check = table.check(ClaimStatements.padded(keys.size()));
        List<Key> eligible = session.current(on -> execution.keys(on, check, Key.arguments(0, keys), table.keyWidth()));
        return keys.stream().filter(new HashSet<>(eligible)::contains).collect(toList());
    }

    private List<Row> lockPatiently(List<Key> keys, boolean withColumns) throws SQLException {
        List<Row> rows = new ArrayList<>(lock(keys, withColumns));
        for (int millis = 1;
                rows.size() < keys.size()
                        && gate != null
                        && gate.isContested(without(keys, Row.keys(rows)))
                        && millis <= PATIENCE_MILLIS;
                millis *= 2) {
            execution.pause(TimeUnit.MILLISECONDS.toNanos(millis), () -> false);
            rows.addAll(lock(without(keys, Row.keys(rows)), withColumns));
        }
        return rows;
    }

    private List<Row> lock(List<Key> keys, boolean withColumns) throws SQLException {
        if (rowLock != null) {
            return rowLock.lock(session.connection, keys, withColumns);
        }
        // Only SQLite's write lock keeps a row as it is between the check and the change.
        if (claim.action != null && session.database().hasOneWriter()) {
            session.transaction.beforeWrite();
        }
        int count = ClaimStatements.padded(keys.size());
        return session.current(on -> execution.rows(
                on, withColumns ? claim.read(count) : table.check(count), Key.arguments(0, keys), table.keyWidth()));
    }

    /** Lets go of rows of the last {@link #take}, unless a row lock holds them anyway. */
    public void giveBack(List<Key> keys) throws SQLException {
        if (gate != null && rowLock == null) {
            gate.giveBack(keys);
        }
    }

    /** The keys whose rows no other transaction holds, found without keeping a lock. */
    public List<Key> free(List<Key> keys) throws SQLException {
        List<Key> open = gate == null ? keys : gate.free(keys);
        RowLock probe = rowLock;
        if (probe == null || open.isEmpty()) {
            return open;
        }
        return session.peers().writers.use(side -> Row.closeAll(probe.lock(side, open, false)));
    }

    /** The keys whose rows this transaction may read without waiting: the free ones and its own. */
    public List<Key> readable(List<Key> keys) throws SQLException {
        Set<Key> readable = new HashSet<>(free(keys));
        keys.stream().filter(key -> holdings.has(key, session.transaction)).forEach(readable::add);
        List<Key> doubtful = without(keys, readable);
        if (rowLock != null && !doubtful.isEmpty() && session.mayHoldUnclaimedRows()) {
            List<Key> open = gate == null ? doubtful : gate.free(doubtful);
            readable.addAll(open.isEmpty() ? List.of() : Row.closeAll(rowLock.lock(session.connection, open, false)));
        }
        return keys.stream().filter(readable::contains).collect(toList());
    }

    /** Waits in the server for a row, where it can, so that the server sees a deadlock. */
    public void await(Key key) throws SQLException {
        // On a cluster, the holder's commit on another node would abort a transaction that waited here.
        if (rowLock != null
                && table.table.info.key() != null
                && (gate == null || session.database().needsLease() == null)) {
            session.transaction.beforeWrite();
            execution.keys(session.connection, table.await(1), Key.arguments(0, List.of(key)), table.keyWidth());
        }
    }

    public static List<Key> without(List<Key> keys, Collection<Key> others) {
        List<Key> rest = new ArrayList<>(keys);
        rest.removeAll(new HashSet<>(others));
        return rest;
    }
}
