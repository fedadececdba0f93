package io.skiplocked.benchmark;

import io.skiplocked.server.Server;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;

/** The ways to take jobs. Each leaves a transaction open, in which the caller finishes them. */
enum Way {
    DRIVER {
        @Override
        List<Integer> claim(Worker worker, Workload load) throws SQLException {
            return load.has(Workload.Twist.DESTRUCTIVE)
                    ? worker.select(
                            "DELETE TOP (" + load.batch()
                                    + ") FROM jobs WITH (READPAST) OUTPUT deleted.id, deleted.body",
                            0)
                    : worker.select(load.select() + " FOR UPDATE SKIP LOCKED", load.batch());
        }
    },
    LOCK_THEN_DELETE {
        @Override
        List<Integer> claim(Worker worker, Workload load) throws SQLException {
            return worker.delete(
                    worker.select("SELECT id, body FROM jobs ORDER BY id LIMIT " + load.batch() + " FOR UPDATE", 0));
        }
    },
    MARK_THEN_COMMIT {
        @Override
        List<Integer> claim(Worker worker, Workload load) throws SQLException {
            String first = load.select() + " LIMIT " + load.batch();
            boolean atOnce = worker.crew.server == Server.SQLITE;
            List<Integer> ids = worker.select(
                    atOnce
                            ? "UPDATE jobs SET state = 'B' WHERE id IN (SELECT id FROM (" + first
                                    + ")) RETURNING id, body"
                            : first + " FOR UPDATE",
                    0);
            worker.setState(atOnce ? List.of() : ids, "B");
            worker.connection.commit();
            return ids;
        }
    },
    OPTIMISTIC {
        @Override
        List<Integer> claim(Worker worker, Workload load) throws SQLException {
            List<Integer> candidates = worker.select(load.select() + " LIMIT " + load.workers() * load.batch(), 0);
            Collections.shuffle(candidates);
            List<Integer> won = new ArrayList<>();
            for (int from = 0; from < candidates.size() && won.isEmpty(); from += load.batch()) {
                // Sorted, so that two workers with batches cannot deadlock.
                for (int id :
                        new TreeSet<>(candidates.subList(from, Math.min(candidates.size(), from + load.batch())))) {
                    if (worker.update("UPDATE jobs SET state = 'B' WHERE id = ? AND state = 'R'", id) == 1) {
                        won.add(id);
                    }
                }
                worker.connection.commit();
            }
            return won;
        }
    },
    NATIVE {
        @Override
        List<Integer> claim(Worker worker, Workload load) throws SQLException {
            return worker.select(load.select() + " LIMIT " + load.batch() + " FOR UPDATE SKIP LOCKED", 0);
        }
    },
    /** Keys dealt out in memory: no search and no conflict. */
    CEILING {
        @Override
        List<Integer> claim(Worker worker, Workload load) throws SQLException {
            int first = worker.crew.nextKey.getAndAdd(load.batch());
            PreparedStatement select = worker.prepared("SELECT id, body FROM jobs WHERE id BETWEEN ? AND ? FOR UPDATE");
            if (load.batch() == 1) {
                select = worker.prepared("SELECT id, body FROM jobs WHERE id = ? FOR UPDATE");
            } else {
                select.setInt(2, first + load.batch() - 1);
            }
            select.setInt(1, first);
            return load.has(Workload.Twist.DESTRUCTIVE) ? worker.delete(Worker.ids(select)) : Worker.ids(select);
        }
    };

    abstract List<Integer> claim(Worker worker, Workload load) throws SQLException;

    /** What a team would write by hand for this cell. */
    static List<Way> rivals(Server server, Workload load) {
        if (load.has(Workload.Twist.DESTRUCTIVE)) {
            return List.of(LOCK_THEN_DELETE);
        }
        if (server == Server.SQLITE) {
            return List.of(MARK_THEN_COMMIT);
        }
        if (load.has(Workload.Twist.LEASE)) {
            return List.of(OPTIMISTIC);
        }
        return server == Server.MYSQL57 || server == Server.MARIADB102
                ? List.of(MARK_THEN_COMMIT, OPTIMISTIC)
                : List.of(NATIVE);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
