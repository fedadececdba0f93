package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.server.Server;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Random sessions claim, update, insert, roll back and die. {@code -Dhistory.jobs=1000000} is the long mode. */
class HistoryTest extends Contract {
    private static final int JOBS_A_ROUND = 200;
    private static final int SESSIONS = 6;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private interface Claimer {
        List<Integer> claim(Client client, int most) throws SQLException;
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everyHistoryKeepsThePromises() throws Exception {
        createJobs(0);
        // These keep each process's memory from round to round.
        worker("worker=process0");
        worker("worker=process1");
        for (int round = 0; round * JOBS_A_ROUND < Integer.getInteger("history.jobs", 2 * JOBS_A_ROUND); round++) {
            assertThat(record(round, Client::claim, PATIENCE).violations())
                    .as("seed %d", round)
                    .isEmpty();
            assertThat(admin.ids("SELECT DISTINCT runs FROM jobs")).containsExactly(1);
            admin.run("DELETE FROM jobs");
        }
    }

    @Test
    void aLockerThatLetsGoEarlyIsCaught() throws Exception {
        assertCaught("held twice", PATIENCE, (client, most) -> {
            List<Integer> rows = client.claim(most);
            client.rollback();
            return rows;
        });
    }

    @Test
    void aLockerThatPassesOverFreeRowsIsCaught() throws Exception {
        assertCaught(
                "out of order",
                PATIENCE,
                (client, most) -> client.claim(most, Client.CLAIM.replace("BY id", "BY MOD(id, 2), id")));
    }

    @Test
    void aLockerThatKeepsMoreThanItReturnsIsCaught() throws Exception {
        assertCaught(
                "or 6",
                PATIENCE,
                (client, most) -> client.claim(most + 3).stream().limit(most).toList());
    }

    @Test
    void aLockerThatWaitsIsCaught() throws Exception {
        assertCaught("waited", Duration.ofSeconds(1), (client, most) -> {
            client.ids("SELECT id FROM jobs WHERE id = 1 FOR UPDATE");
            client.rollback();
            return client.claim(most);
        });
    }

    private void assertCaught(String fault, Duration patience, Claimer broken) throws Exception {
        assumeTrue(on(Server.MYSQL57) && !setup.leased());
        createJobs(0);
        assertThat(record(0, broken, patience).violations()).anyMatch(violation -> violation.contains(fault));
    }

    /** Odd seeds split the sessions over two processes. One more session holds job 1 until all others are done. */
    private History record(int seed, Claimer claimer, Duration patience) throws Exception {
        History history = new History(setup.leased() || on(Server.MYSQL84));
        AtomicInteger lastJob = new AtomicInteger(JOBS_A_ROUND / 2);
        addJobs(1, lastJob.get());
        IntStream.rangeClosed(1, lastJob.get()).forEach(job -> history.inserted(job, 0));
        CountDownLatch done = new CountDownLatch(SESSIONS);
        List<Future<Boolean>> sessions = new ArrayList<>();
        try (Client squatter = connect(0)) {
            History.Turn turn = claim(history, squatter, Client::claim, 0, 1);
            for (int i = 0; i < SESSIONS; i++) {
                Random random = new Random(seed * SESSIONS + i);
                int process = seed % 2 * (i % 2);
                sessions.add(inBackground(() -> {
                    try {
                        return act(history, lastJob, claimer, random, process);
                    } finally {
                        done.countDown();
                    }
                }));
            }
            if (!done.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                history.givesWay();
            }
            end(history, turn, squatter, Fate.FINISH);
        }
        for (Future<Boolean> session : sessions) {
            session.get();
        }
        return history;
    }

    private enum Fate {
        FINISH,
        /** The rows are changed and committed, but stay in the queue. */
        POSTPONE,
        ROLL_BACK,
        DIE
    }

    private boolean act(History history, AtomicInteger lastJob, Claimer claimer, Random random, int process)
            throws SQLException {
        Client client = connect(process);
        while (lastJob.get() < JOBS_A_ROUND
                || !client.claim(1, "SELECT id FROM jobs WHERE state = 'R' AND id > 1")
                        .isEmpty()) {
            int job = random.nextBoolean() ? lastJob.incrementAndGet() : Integer.MAX_VALUE;
            if (job <= JOBS_A_ROUND) {
                long began = history.now();
                client.run("INSERT INTO jobs VALUES (?, 'R', 0, 0)", job);
                client.commit();
                history.inserted(job, began);
            }
            client.rollback();
            int draw = random.nextInt(40);
            Fate fate = draw == 0 ? Fate.DIE : draw < 4 ? Fate.POSTPONE : draw < 8 ? Fate.ROLL_BACK : Fate.FINISH;
            end(history, claim(history, client, claimer, process, 1 + random.nextInt(3)), client, fate);
            client = fate == Fate.DIE ? connect(process) : client;
        }
        client.close();
        return true;
    }

    private static History.Turn claim(History history, Client client, Claimer claimer, int process, int wanted)
            throws SQLException {
        History.Turn turn = new History.Turn();
        turn.process = process;
        turn.wanted = wanted;
        turn.asked = history.now();
        turn.rows = claimer.claim(client, wanted);
        turn.got = history.now();
        return turn;
    }

    private static void end(History history, History.Turn turn, Client client, Fate fate) throws SQLException {
        // In order of key, so that not even a broken locker's sessions deadlock.
        for (int id : new TreeSet<>(turn.rows)) {
            if (fate == Fate.POSTPONE) {
                client.lock(id);
            } else {
                client.finish(id);
            }
        }
        turn.ending = history.now();
        if (fate == Fate.DIE) {
            // The server notices a lost client in its own time, so this turn has no known end.
            client.close();
        } else {
            turn.finished = fate == Fate.FINISH;
            client.run(fate == Fate.ROLL_BACK ? "ROLLBACK" : "COMMIT");
            turn.ended = history.now();
        }
        history.add(turn);
    }

    private Client connect(int process) throws SQLException {
        return worker("worker=process" + process);
    }
}
