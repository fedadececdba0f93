package io.skiplocked.lock;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Session;
import io.skiplocked.connection.Work;
import io.skiplocked.database.Queries;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.LeaseStatements;
import io.skiplocked.sql.claim.TableStatements;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The gate that holds across a cluster: a token, committed to the row on a side connection. */
final class LeaseGate implements Gate {
    /** A row as the side connection saw it. */
    private static final class Seen {
        final long token;
        final int entry;
        final boolean eligible;

        Seen(ResultSet row, int firstColumn) throws SQLException {
            token = row.getLong(firstColumn);
            entry = row.getInt(firstColumn + 1);
            eligible = row.getInt(firstColumn + 2) == 1;
        }

        boolean isLapsed() {
            return eligible && entry == LeaseStatements.EXPIRED;
        }

        boolean isFree() {
            return eligible && entry == LeaseStatements.NO_ENTRY;
        }
    }

    /** What one side transaction found out about the first few keys. */
    private static final class Round {
        int passed;
        final List<Key> taken = new ArrayList<>();
        /** The side connection cannot lock these, or does not see the application's changes to them. */
        final List<Key> perhapsOwned = new ArrayList<>();

        boolean lapsed;
    }

    private final Execution execution;
    private final Session session;
    private final TableStatements table;
    private final LeaseStatements statements;
    private final @Nullable RowLock rowLock;
    private final LeaseTable entries;
    private final Set<Key> lastLeased = new HashSet<>();

    private boolean mayOwn;

    LeaseGate(Execution execution, TableStatements table, @Nullable RowLock rowLock) {
        this.execution = execution;
        this.session = execution.session;
        this.table = table;
        this.statements = table.lease();
        this.rowLock = rowLock;
        this.entries = LeaseTable.of(session.peers(), table.table.info.schema);
    }

    @Override
    public List<Key> take(List<Key> keys, int most) throws SQLException {
        lastLeased.clear();
        mayOwn = session.mayHoldUnclaimedRows();
        Set<Key> taken = new HashSet<>();
        for (int from = 0; from < keys.size() && taken.size() < most; ) {
            List<Key> left = keys.subList(from, keys.size());
            Round round = session.peers().writers.use(side -> {
                try {
                    return leaseFirst(side, left, most - taken.size());
                } catch (SQLException e) {
                    // Another node got there first. A fresh look will show what is left.
                    session.database().rollBackConflict(side, e);
                    return new Round();
                }
            });
            if (round.lapsed) {
                throw lease().lapsed();
            }
            from += round.passed;
            taken.addAll(round.taken);
            taken.addAll(mayOwn ? owned(round.perhapsOwned) : List.of());
        }
        return keys.stream().filter(taken::contains).collect(toList());
    }

    private Round leaseFirst(Connection side, List<Key> keys, int most) throws SQLException {
        Map<Key, Seen> rows = look(side, keys);
        Round round = new Round();
        List<Key> free = new ArrayList<>();
        // Without row locks, one row that is in use fails the whole side transaction.
        int mostFree = rowLock == null ? 1 : most;
        while (round.passed < keys.size()
                && free.size() < mostFree
                && round.taken.size() + free.size() + round.perhapsOwned.size() < most) {
            Key key = keys.get(round.passed++);
            Seen row = rows.get(key);
            if (row != null && isOwn(row.token)) {
                round.taken.add(key);
            } else if (row != null && row.isLapsed() && reap(side, row.token)) {
                return new Round();
            } else if (row != null && row.isFree()) {
                free.add(key);
            } else if (mayOwn && (row == null || row.entry == LeaseStatements.NO_ENTRY)) {
                round.perhapsOwned.add(key);
            }
        }
        List<Key> locked = rowLock == null || free.isEmpty() ? free : Row.closeAll(rowLock.lock(side, free, false));
        round.perhapsOwned.addAll(Locker.without(free, locked));
        return locked.isEmpty() ? round : swap(side, locked, rows, round);
    }

    /** Commits the entry together with the swap, so that no token is ever seen without it. */
    private Round swap(Connection side, List<Key> keys, Map<Key, Seen> rows, Round round) throws SQLException {
        Lease lease = lease();
        long token = lease.enter(side);
        if (token == 0) {
            round.lapsed = true;
            return round;
        }
        int swapped;
        try {
            swapped = write(side, keys, token, tokensOf(keys, rows));
        } catch (SQLException e) {
            if (rowLock != null) {
                throw e;
            }
            session.database().rollBackConflict(side, e);
            round.perhapsOwned.addAll(keys);
            return round;
        }
        List<Key> leased = swapped == keys.size() ? keys : swapUnderLock(side, keys, token);
        if (leased.isEmpty()) {
            session.database().rollBack(side);
            return new Round();
        }
        side.commit();
        lease.entered(token, leased.size());
        lastLeased.addAll(leased);
        round.taken.addAll(leased);
        return round;
    }

    /** Other claims have passed over these rows because they are locked, so each that is free must be taken. */
    private List<Key> swapUnderLock(Connection side, List<Key> keys, long token) throws SQLException {
        if (rowLock == null) {
            return List.of();
        }
        Map<Key, Seen> rows = look(side, keys);
        rows.values().removeIf(row -> row.token != token && !row.isFree());
        List<Key> leased = keys.stream().filter(rows::containsKey).collect(toList());
        rows.values().removeIf(row -> row.token == token);
        List<Key> free = List.copyOf(rows.keySet());
        return free.isEmpty() || write(side, free, token, tokensOf(free, rows)) == free.size() ? leased : List.of();
    }

    private static List<Long> tokensOf(List<Key> keys, Map<Key, Seen> rows) {
        return keys.stream()
                .map(key -> requireNonNull(rows.get(key)).token)
                .distinct()
                .collect(toList());
    }

    private boolean reap(Connection side, long token) throws SQLException {
        return entries.change(side, entries.sql.deleteIfExpired, token);
    }

    /** The rows that the application's transaction can lock though the side connection could not. */
    private List<Key> owned(List<Key> keys) throws SQLException {
        List<Key> owned = new ArrayList<>();
        if (rowLock != null && !keys.isEmpty()) {
            owned.addAll(Row.closeAll(rowLock.lock(session.connection, keys, false)));
        }
        for (Key key : rowLock == null ? keys : List.<Key>of()) {
            if (hasChanged(key)) {
                owned.add(key);
            }
        }
        if (!owned.isEmpty()) {
            // The write makes a cluster check this transaction against any other claim of the row.
            write(session.connection, owned, Lease.newToken(), List.of());
        }
        return owned;
    }

    /** With no lock to try, a row is the transaction's own if it alone sees another version of it. */
    private boolean hasChanged(Key key) throws SQLException {
        Work.On<List<List<String>>> values =
                on -> execution.list(on, statements.values(), Key.arguments(0, List.of(key)), Queries::texts);
        List<List<String>> committed = session.peers().readers.use(values);
        List<List<String>> own = values.run(session.connection);
        return !own.isEmpty()
                && !own.equals(committed)
                && committed.equals(session.peers().readers.use(values));
    }

    /**
     * These rows were free an instant ago. Whoever holds one now is most likely another claim's side
     * connection, whose swap is about to fail. If both gave up, nobody would get the row.
     */
    @Override
    public boolean isContested(List<Key> keys) {
        return rowLock != null && keys.stream().anyMatch(lastLeased::contains);
    }

    @Override
    public void locked(List<Key> keys) {
        Key witness = keys.stream().filter(lastLeased::contains).findFirst().orElse(null);
        if (witness != null && rowLock != null) {
            lease().witness(side -> entries.tryLock(side, statements.probe(), Key.arguments(0, List.of(witness))));
        }
    }

    /** A row that cannot be locked now keeps its token until the transaction ends. */
    @Override
    public void giveBack(List<Key> keys) throws SQLException {
        List<Key> leased = keys.stream().filter(lastLeased::remove).collect(toList());
        Lease lease = lease();
        if (leased.isEmpty() || lease.dropIfOnly(leased.size())) {
            return;
        }
        session.peers().writers.use(side -> {
            for (Key key : leased) {
                try {
                    if (rowLock == null || entries.tryLock(side, statements.probe(), Key.arguments(0, List.of(key)))) {
                        write(side, List.of(key), 0, List.of(lease.token()));
                    }
                    side.commit();
                } catch (SQLException e) {
                    session.database().rollBackConflict(side, e);
                }
            }
            return true;
        });
    }

    @Override
    public List<Key> free(List<Key> keys) throws SQLException {
        Map<Key, Seen> rows = session.peers().readers.use(side -> look(side, keys));
        return keys.stream()
                .filter(key -> {
                    Seen row = rows.get(key);
                    return row == null || row.entry != LeaseStatements.LIVE || isOwn(row.token);
                })
                .collect(toList());
    }

    private Map<Key, Seen> look(Connection side, List<Key> keys) throws SQLException {
        Map<Key, Seen> rows = new HashMap<>();
        execution.list(
                side,
                statements.look(ClaimStatements.padded(keys.size()), entries.sql),
                Key.arguments(0, keys),
                row -> rows.put(Key.read(row, 1, table.keyWidth()), new Seen(row, table.keyWidth() + 1)) == null);
        return rows;
    }

    private int write(Connection on, List<Key> keys, long token, List<Long> oldTokens) throws SQLException {
        List<Long> tokens = new ArrayList<>(List.of(token));
        tokens.addAll(oldTokens);
        int old = oldTokens.size() <= 1 ? oldTokens.size() : ClaimStatements.padded(keys.size());
        tokens.addAll(Collections.nCopies(old - oldTokens.size(), tokens.get(tokens.size() - 1)));
        return execution.update(
                on,
                statements.swap(ClaimStatements.padded(keys.size()), old),
                Key.arguments(0, keys, tokens.toArray()));
    }

    private boolean isOwn(long token) {
        return token != 0 && session.transaction.holds(Lease.class).stream().anyMatch(lease -> lease.token() == token);
    }

    private Lease lease() {
        return session.transaction.span().hold(entries, Lease.class, () -> new Lease(session, entries));
    }
}
