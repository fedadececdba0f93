package io.skiplocked.claim;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skiplocked.connection.Commits;
import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Peers;
import io.skiplocked.connection.SlotBinder;
import io.skiplocked.database.Queries;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.TableInfo;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Wakes the streams that wait on one table. A commit in this JVM wakes them at once. For commits
 * elsewhere, one query looks for all of them together, twenty times a second.
 */
final class Arrivals implements Peers.Closing {
    private static final long POLL_MILLIS = 50;
    private static final int SCANS_PER_QUERY = 200;

    private static final class ByTable implements Peers.Closing {
        final Map<String, Arrivals> tables = new ConcurrentHashMap<>();

        @Override
        public void close() {
            tables.values().forEach(Arrivals::close);
        }
    }

    /** A stream inside {@code next()}. A wake-up is kept until it next waits, so none is lost. */
    final class Waiter implements AutoCloseable {
        final Execution execution;
        final ClaimStatements claim;
        final Set<Key> delivered;
        /** Equal for streams that want the same rows. */
        final List<?> interest;

        volatile boolean woken;
        private boolean served;

        Waiter(Execution execution, ClaimStatements claim, Set<Key> delivered) {
            this.execution = execution;
            this.claim = claim;
            this.delivered = delivered;
            this.interest = List.of(claim, execution.binds.identity(true));
        }

        /** Returns false if the time runs out first. */
        boolean await(long nanos, BooleanSupplier closed) throws SQLException {
            boolean inTime = execution.pause(nanos, () -> woken || closed.getAsBoolean());
            woken = false;
            return inTime;
        }

        void served() {
            served = true;
        }

        void wake() {
            woken = true;
            execution.wake();
        }

        /** Whether a row that this stream gets is gone for the others. */
        boolean competes() {
            return claim.claim.action.kind == Action.Kind.DELETE
                    || (claim.claim.action.changes() && delivered.isEmpty());
        }

        /** Where there was one row there may be more, so the next stream gets its turn. */
        @Override
        public void close() {
            waiters.remove(this);
            if ((served || woken) && competes()) {
                waiters.stream()
                        .filter(other -> other.interest.equals(interest))
                        .findFirst()
                        .ifPresent(Waiter::wake);
            }
        }
    }

    private final Peers peers;
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final Runnable unsubscribe;

    @SuppressWarnings("FutureReturnValueIgnored") // It stops with the timers, when the last connection closes.
    private Arrivals(Peers peers, List<String> tables) {
        this.peers = peers;
        this.unsubscribe = Commits.subscribe(tables, () -> groups().forEach(group -> wake(group, waiter -> true)));
        peers.endpoint.timers().scheduleWithFixedDelay(this::poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    static Arrivals of(Peers peers, ClaimStatements claim) {
        List<TableInfo> tables =
                claim.tables.stream().map(table -> table.table.info).collect(toList());
        return peers.shared(ByTable.class, unused -> new ByTable())
                .tables
                .computeIfAbsent(
                        tables.stream().map(TableInfo::qualifiedName).collect(joining(",")),
                        unused -> new Arrivals(
                                peers, tables.stream().map(table -> table.name).collect(toList())));
    }

    Waiter enter(Execution execution, ClaimStatements claim, Set<Key> delivered) {
        Waiter waiter = new Waiter(execution, claim, delivered);
        waiters.add(waiter);
        return waiter;
    }

    private Collection<List<Waiter>> groups() {
        return waiters.stream()
                .collect(Collectors.groupingBy(waiter -> waiter.interest))
                .values();
    }

    /** Of streams that compete, one is enough. */
    private static void wake(List<Waiter> group, Predicate<Waiter> hasRows) {
        for (Waiter waiter : group) {
            if (hasRows.test(waiter)) {
                waiter.wake();
                if (waiter.competes()) {
                    return;
                }
            }
        }
    }

    private void poll() {
        List<List<Waiter>> shared = new ArrayList<>();
        for (List<Waiter> group : groups()) {
            if (group.get(0).claim.claim.is(Claim.Trait.SHAREABLE) && peers.database.hasSideConnections()) {
                shared.add(group);
            } else {
                group.forEach(Waiter::wake);
            }
        }
        for (int from = 0; from < shared.size(); from += SCANS_PER_QUERY) {
            List<List<Waiter>> groups = shared.subList(from, Math.min(shared.size(), from + SCANS_PER_QUERY));
            try {
                Map<Integer, List<Key>> found = peers.readers.use(side -> scan(side, groups));
                found.forEach((group, keys) -> wake(groups.get(group), waiter -> !waiter.delivered.containsAll(keys)));
                for (int i = 0; i < groups.size(); i++) {
                    wakeToForget(groups.get(i), found.getOrDefault(i, List.of()));
                }
            } catch (SQLException | RuntimeException e) {
                // Each stream then looks for itself, and meets the error if it is one of its own.
                groups.forEach(group -> group.forEach(Waiter::wake));
            }
        }
    }

    /** A row that has left the filter must be forgotten, so that it comes again if it returns. */
    private static void wakeToForget(List<Waiter> group, List<Key> eligible) {
        group.stream()
                .filter(waiter -> waiter.delivered.size() > eligible.size())
                .forEach(Waiter::wake);
    }

    /** Each group's first candidates: one more than any of its streams has delivered. */
    private static Map<Integer, List<Key>> scan(Connection side, List<List<Waiter>> groups) throws SQLException {
        String union = IntStream.range(0, groups.size())
                .mapToObj(i -> "SELECT " + i + ", s.* FROM ("
                        + groups.get(i).get(0).claim.scan().text + ") s")
                .collect(joining(" UNION ALL "));
        try (PreparedStatement statement = Queries.prepare(side, union)) {
            int bound = 0;
            for (List<Waiter> group : groups) {
                Waiter first = group.get(0);
                int rows = group.stream()
                                .mapToInt(waiter -> waiter.delivered.size())
                                .max()
                                .orElse(0)
                        + 1;
                new SlotBinder(statement, first.execution.binds, List.of(rows), null).bind(first.claim.scan(), bound);
                bound += first.claim.scan().slots.size();
            }
            Map<Integer, List<Key>> found = new HashMap<>();
            int width = groups.get(0).get(0).claim.keyWidth();
            Queries.all(
                    statement.executeQuery(),
                    row -> found.computeIfAbsent(row.getInt(1), group -> new ArrayList<>())
                            .add(Key.read(row, 2, width)));
            return found;
        }
    }

    @Override
    public void close() {
        unsubscribe.run();
    }
}
