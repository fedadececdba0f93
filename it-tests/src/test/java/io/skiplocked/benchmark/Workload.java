package io.skiplocked.benchmark;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** One cell of the benchmark. {@code processes} splits the workers over so many JVMs. */
record Workload(
        String name,
        Table table,
        int workers,
        int workMillis,
        int batch,
        int processes,
        Set<Twist> twists,
        List<String> options)
        implements Serializable {
    enum Table {
        /** An index on (state, id), in order of id. */
        INDEXED(" ORDER BY id"),
        /** No index on state, 50,000 finished rows first, in no order. */
        BACKLOG(""),
        /** No index on state or weight. */
        PRIORITY(" ORDER BY weight DESC, id");

        final String order;

        Table(String order) {
            this.order = order;
        }
    }

    enum Twist {
        /** The table has the lease column. */
        LEASE,
        /** The filter has a time bound that changes on every call. */
        TIME_BOUND,
        /** Each job borrows its connection from HikariCP. */
        POOL,
        /** The same, from a pool in auto-commit, which each job turns off. */
        POOL_IN_AUTO_COMMIT,
        /** Jobs are deleted as they are taken. */
        DESTRUCTIVE,
        /** A proxy adds 1 ms to each round trip. */
        DELAY
    }

    static final Workload FIFO = new Workload("fifo", Table.INDEXED, 8, 0, 1, 1, Set.of(), List.of());
    static final Workload WORK = new Workload("work", Table.INDEXED, 32, 10, 1, 1, Set.of(), List.of());
    static final Workload BACKLOG = new Workload("backlog", Table.BACKLOG, 8, 0, 1, 1, Set.of(), List.of());
    static final Workload PRIORITY = new Workload("priority", Table.PRIORITY, 8, 10, 1, 1, Set.of(), List.of());

    Workload workers(int count) {
        return new Workload(
                name + ", " + count + (count == 1 ? " worker" : " workers"),
                table,
                count,
                workMillis,
                batch,
                processes,
                twists,
                options);
    }

    Workload working(int millis) {
        return new Workload(
                name + ", " + millis + " ms jobs", table, workers, millis, batch, processes, twists, options);
    }

    Workload batch(int rows) {
        return new Workload(name + ", batch " + rows, table, workers, workMillis, rows, processes, twists, options);
    }

    Workload processes(int count) {
        return new Workload(
                name + ", " + count + " processes", table, workers, workMillis, batch, count, twists, options);
    }

    Workload with(Twist twist) {
        String suffix = twist.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return new Workload(name + ", " + suffix, table, workers, workMillis, batch, processes, Set.of(twist), options);
    }

    Workload option(String option) {
        return new Workload(
                name + ", " + option, table, workers, workMillis, batch, processes, twists, List.of(option));
    }

    boolean has(Twist twist) {
        return twists.contains(twist);
    }

    /** The query for ready jobs, with no limit and no lock clause. */
    String select() {
        return "SELECT id, body FROM jobs WHERE state = 'R'" + (has(Twist.TIME_BOUND) ? " AND run_at <= ?" : "")
                + table.order;
    }
}
