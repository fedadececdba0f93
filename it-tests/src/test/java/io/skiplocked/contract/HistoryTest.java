package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.server.Server;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random sessions claim, update, insert, roll back and die. {@code -Dhistory.jobs=1000000} is the long mode. */
class HistoryTest extends Contract {
    private static final int JOBS_A_ROUND = 200;
    private static final int SESSIONS = 6;

    private interface Claimer {
        List<Integer> claim(Client client, int most) throws SQLException;
    }

    @Test
    void everyHistoryKeepsThePromises() throws Exception {
        createJobs(0);
        for (int round = 0; round * JOBS_A_ROUND < Integer.getInteger("history.jobs", JOBS_A_ROUND); round++) {
            assertThat(record(round, Client::claim).violations())
                    .as("seed %d", round)
                    .isEmpty();
            assertThat(admin.ids("SELECT DISTINCT runs FROM jobs")).containsExactly(1);
            admin.run("DELETE FROM jobs");
        }
    }

    @Test
    void aLockerThatLetsGoEarlyIsCaught() throws Exception {
        assumeTrue(on(Server.MYSQL57));
        createJobs(0);
        Claimer broken = (client, most) -> {
            List<Integer> rows = client.claim(most);
            client.rollback();
            return rows;
        };
        assertThat(record(0, broken).violations()).anyMatch(violation -> violation.startsWith("held twice"));
    }

    @Test
    void aLockerThatPassesOverFreeRowsIsCaught() throws Exception {
        assumeTrue(on(Server.MYSQL57));
        createJobs(0);
        Claimer broken = (client, most) -> client.claim(most, Client.CLAIM.replace("BY id", "BY MOD(id, 2), id"));
        assertThat(record(0, broken).violations()).anyMatch(violation -> violation.startsWith("out of order"));
    }

    private History record(int seed, Claimer claimer) throws Exception {
        History history = new History(setup.leased());
        AtomicInteger lastJob = new AtomicInteger(JOBS_A_ROUND / 2);
        addJobs(1, lastJob.get());
        IntStream.rangeClosed(1, lastJob.get()).forEach(history::inserted);
        List<Future<Void>> sessions = IntStream.range(0, SESSIONS)
                .mapToObj(i -> inBackground(() -> {
                    act(history, lastJob, claimer, new Random(seed * SESSIONS + i), "worker=process" + i % 2);
                    return (Void) null;
                }))
                .toList();
        for (Future<Void> session : sessions) {
            session.get();
        }
        return history;
    }

    private void act(History history, AtomicInteger lastJob, Claimer claimer, Random random, String process)
            throws SQLException {
        Client client = worker(process);
        while (lastJob.get() < JOBS_A_ROUND
                || !client.claim(1, "SELECT id FROM jobs WHERE state = 'R'").isEmpty()) {
            int job = random.nextBoolean() ? lastJob.incrementAndGet() : Integer.MAX_VALUE;
            if (job <= JOBS_A_ROUND) {
                client.run("INSERT INTO jobs VALUES (?, 'R', 0, 0)", job);
                client.commit();
                history.inserted(job);
            }
            client.rollback();
            History.Turn turn = new History.Turn();
            turn.wanted = 1 + random.nextInt(3);
            turn.asked = history.now();
            turn.rows = claimer.claim(client, turn.wanted);
            turn.got = history.now();
            // In order of key, so that not even a broken locker's sessions deadlock.
            for (int id : new TreeSet<>(turn.rows)) {
                client.finish(id);
            }
            turn.ending = history.now();
            int fate = random.nextInt(20);
            if (fate == 0) {
                // The server notices a lost client in its own time, so this turn has no known end.
                client.close();
                client = worker(process);
            } else {
                turn.finished = fate > 3;
                client.run(turn.finished ? "COMMIT" : "ROLLBACK");
                turn.ended = history.now();
            }
            history.add(turn);
        }
        client.close();
    }
}
