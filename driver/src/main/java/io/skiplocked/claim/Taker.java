package io.skiplocked.claim;

import static java.util.stream.Collectors.toList;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Savepoints;
import io.skiplocked.connection.Session;
import io.skiplocked.connection.Work;
import io.skiplocked.database.Database;
import io.skiplocked.lock.Attempt;
import io.skiplocked.lock.Locker;
import io.skiplocked.lock.Lockers;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.target.Target;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Turns candidates into rows: it locks each of their tables, then checks and reads what is locked. */
final class Taker {
    private final Execution execution;
    private final Session session;
    private final ClaimStatements claim;
    private final List<Locker> lockers = new ArrayList<>();

    Taker(Execution execution, ClaimStatements claim) throws SQLException {
        this.execution = execution;
        this.session = execution.session;
        this.claim = claim;
        for (TableStatements table : claim.tables) {
            if (table.table.locked) {
                lockers.add(Lockers.of(execution, claim, table));
            }
        }
    }

    /** The locker of the first table, which is the one that claims compete for. */
    Locker first() {
        return lockers.get(0);
    }

    /** Takes the first candidates that are free and still eligible, and at most so many. */
    Attempt take(List<Key> keys, int most) throws SQLException {
        if (claim.claim.locking.strength == Locking.Strength.NONE) {
            return look(keys, most);
        }

        if (claim.claim.is(Claim.Trait.SELF_CONTAINED)) {
            return first().take(keys, most, true);
        }
        if (claim.tables.size() > 1 || first().table.table.optional) {
            return takeJoined(keys, most);
        }
        // The rest of the filter needs a statement of its own, which sees what was committed before the lock.
        Attempt locked = first().take(keys, most, false);
        List<Key> held = Row.closeAll(locked.rows);
        List<Row> rows = read(held);
        first().giveBack(Locker.without(held, Row.keys(rows)));
        return new Attempt(rows, locked.tried, locked.missed);
    }

    /** Reads rows without keeping a lock. */
    private Attempt look(List<Key> keys, int most) throws SQLException {
        List<Key> readable = readable(keys);
        List<Key> wanted = readable.subList(0, Math.min(most, readable.size()));
        int count = ClaimStatements.padded(wanted.size());
        List<Row> rows = wanted.isEmpty()
                ? List.of()
                : readUnlocked(claim.read(count), Key.arguments(0, wanted), claim.keyWidth());
        return new Attempt(
                Attempt.inOrder(rows, wanted),
                wanted.size() < most ? keys.size() : keys.indexOf(wanted.get(most - 1)) + 1,
                List.of());
    }

    /**
     * Rows of MySQL must stay on the application's connection. A stream's would be missing from a
     * snapshot there, which is why a stream that keeps no locks is refused in one.
     */
    List<Row> readUnlocked(Sql query, List<?> arguments, int keyWidth) throws SQLException {
        Work.On<List<Row>> read = on -> execution.rows(on, query, arguments, keyWidth);
        return session.database().hasOneWriter() ? session.current(read) : read.run(session.connection);
    }

    /** The candidates that are not held, or all of them if the claim does not ask. */
    List<Key> readable(List<Key> keys) throws SQLException {
        List<Key> readable = new ArrayList<>(keys);
        for (Locker locker : claim.claim.locking.onConflict == Locking.OnConflict.SKIP ? lockers : List.<Locker>of()) {
            List<Key> parts = readable.stream()
                    .map(key -> key.part(locker.table))
                    .filter(part -> !part.hasNull())
                    .distinct()
                    .collect(toList());
            Set<Key> held = new HashSet<>(parts.isEmpty() ? parts : Locker.without(parts, locker.readable(parts)));
            readable.removeIf(key -> held.contains(key.part(locker.table)));
        }
        return readable;
    }

    private Attempt takeJoined(List<Key> keys, int most) throws SQLException {
        List<Row> rows = new ArrayList<>();
        List<Key> missed = new ArrayList<>();
        int tried = 0;
        for (; tried < keys.size() && rows.size() < most; tried++) {
            Key key = keys.get(tried);
            Savepoints savepoints = session.transaction.savepoints();
            Savepoint undo =
                    lockers.size() > 1 && session.database().savepointsFreeRows() ? savepoints.set(null) : null;
            List<Locker> got = new ArrayList<>();
            boolean locked = lockEach(key, undo != null, got);
            List<Row> read = locked ? read(List.of(key)) : List.of();
            missed.addAll(locked ? List.of() : List.of(key));
            rows.addAll(read);
            for (Locker locker : read.isEmpty() ? got : List.<Locker>of()) {
                locker.giveBack(List.of(key.part(locker.table)));
            }
            if (undo != null) {
                if (read.isEmpty()) {
                    savepoints.rollbackTo(undo);
                }
                savepoints.release(undo);
            }
        }
        return new Attempt(rows, tried, missed);
    }

    /** Where a lock cannot be undone, rows that look held go first, so that a miss leaves nothing locked. */
    private boolean lockEach(Key key, boolean undoable, List<Locker> got) throws SQLException {
        Deque<Locker> order = new ArrayDeque<>();
        for (Locker locker : lockers) {
            Key part = key.part(locker.table);
            if (part.hasNull()) {
                continue;
            }
            if (lockers.size() > 1 && !undoable && locker.free(List.of(part)).isEmpty()) {
                order.addFirst(locker);
            } else {
                order.addLast(locker);
            }
        }
        for (Locker locker : order) {
            if (Row.closeAll(locker.take(List.of(key.part(locker.table)), 1, false).rows)
                    .isEmpty()) {
                return false;
            }
            got.add(locker);
        }
        return true;
    }

    /** Reads the rows that pass the whole filter. */
    List<Row> read(List<Key> keys) throws SQLException {
        boolean pastSnapshot = session.sight() == Database.Sight.STALE
                && session.database().target.has(Target.Feature.INNODB);
        List<Key> eligible = pastSnapshot ? eligible(keys) : keys;
        if (eligible.isEmpty()) {
            return List.of();
        }
        int count = ClaimStatements.padded(eligible.size());
        List<?> arguments = Key.arguments(0, eligible);
        return Attempt.inOrder(
                pastSnapshot
                        ? execution.rows(session.connection, claim.readPastSnapshot(count), arguments, claim.keyWidth())
                        : session.current(on -> execution.rows(on, claim.read(count), arguments, claim.keyWidth())),
                eligible);
    }

    /** The candidates that still pass the whole filter, in their order. */
    List<Key> eligible(List<Key> keys) throws SQLException {
        if (keys.isEmpty()) {
            return keys;
        }
        Sql check = claim.check(ClaimStatements.padded(keys.size()));
        List<Key> passing = session.current(on -> execution.keys(on, check, Key.arguments(0, keys), claim.keyWidth()));
        return keys.stream().filter(new HashSet<>(passing)::contains).collect(toList());
    }

    /** Waits in the server for a candidate's rows, where the server can. */
    void await(Key key) throws SQLException {
        for (Locker locker : lockers) {
            locker.await(key.part(locker.table));
        }
    }
}
