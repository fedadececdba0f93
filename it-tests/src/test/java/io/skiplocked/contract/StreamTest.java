package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class StreamTest extends Contract {
    private static final String CONSUME =
            "SELECT id FROM (DELETE FROM STREAM(jobs) WHERE state = 'R' FOR SKIP CONFLICT ACCESS) AS j";
    private static final String WATCH = "SELECT id FROM STREAM(jobs) WHERE state = 'R'";

    private Client direct;

    @BeforeEach
    void createAnEmptyQueue() throws SQLException {
        createJobs(0);
        direct = new Client(database.connectDirectly(), true);
    }

    @Test
    void nextWaitsForRowsFromAnyProducerAndOutlivesCommits() throws Exception {
        Client a = worker();
        ResultSet stream = a.open(0, CONSUME);
        Future<Integer> first = blockedInDriver(() -> next(stream));
        addJobs(1, 1);
        assertThat(first.get()).isEqualTo(1);
        a.commit();
        direct.run("INSERT INTO jobs (id, state, weight, runs) VALUES (2, 'X', 0, 0)");
        Future<Integer> second = blockedInDriver(() -> next(stream));
        direct.run("UPDATE jobs SET state = 'R'");
        assertThat(second.get()).isEqualTo(2);
        a.rollback();
        assertThat(next(stream)).isEqualTo(2);
    }

    @Test
    void aStreamThatChangesNothingDeliversEachRowOnceAndMissesNoLateCommit() throws Exception {
        ResultSet stream = worker("streamTimeout=150ms").open(0, WATCH);
        addJobs(5, 5);
        assertThat(next(stream)).isEqualTo(5);
        addJobs(1, 1);
        assertThat(next(stream)).isEqualTo(1);
        admin.finish(5);
        assertThat(failure(stream::next).getErrorCode()).isEqualTo(8006);
        admin.run("UPDATE jobs SET state = 'R'");
        assertThat(next(stream)).isEqualTo(5);
    }

    @Test
    void anUpdateThatLeavesARowEligibleDeliversItOnceUnlessRolledBack() throws SQLException {
        addJobs(1, 1);
        Client a = worker();
        a.run("CONTROL QUERY DEFAULT stream_timeout '10'");
        ResultSet stream =
                a.open(0, "SELECT runs FROM (UPDATE STREAM(jobs) SET runs = runs + 1 FOR SKIP CONFLICT ACCESS) AS j");
        assertThat(next(stream)).isEqualTo(1);
        a.rollback();
        assertThat(next(stream)).isEqualTo(1);
        a.commit();
        assertThat(failure(stream::next).getErrorCode()).isEqualTo(8006);
    }

    @Test
    void cancelCloseInterruptAndTheQueryTimeoutEachEndTheWait() throws Exception {
        PreparedStatement statement = worker().prepare(CONSUME);
        ResultSet stream = statement.executeQuery();
        Future<Integer> cancelled = blockedInDriver(() -> next(stream));
        statement.cancel();
        assertThat(failure(cancelled::get).getSQLState()).isEqualTo("57014");

        CompletableFuture<Thread> thread = new CompletableFuture<>();
        Future<Integer> interrupted = blockedInDriver(() -> thread.complete(Thread.currentThread()) ? next(stream) : 0);
        thread.get().interrupt();
        assertThat(failure(interrupted::get).getMessage()).contains("interrupted");

        Future<Integer> closed = blockedInDriver(() -> next(stream));
        stream.close();
        assertThat(failure(closed::get).getMessage()).contains("closed");

        statement.setQueryTimeout(1);
        assertThat((Throwable) failure(statement.executeQuery()::next)).isInstanceOf(SQLTimeoutException.class);
    }

    @Test
    void streamsWithDifferentBindsEachGetTheirOwnRows() throws Exception {
        List<Future<Integer>> waiting = new ArrayList<>();
        for (int weight = 0; weight < 3; weight++) {
            ResultSet stream = new Client(database.connect(), true)
                    .prepare(CONSUME.replace("state = 'R'", "weight = ?"), weight)
                    .executeQuery();
            waiting.add(blockedInDriver(() -> next(stream)));
        }
        direct.run("INSERT INTO jobs (id, state, weight, runs) VALUES (7, 'R', 2, 0), (8, 'R', 0, 0), (9, 'R', 1, 0)");
        assertThat(List.of(
                        waiting.get(0).get(),
                        waiting.get(1).get(),
                        waiting.get(2).get()))
                .containsExactly(8, 9, 7);
    }

    @Test
    @Timeout(300)
    void eightConsumersDeliverWhatFourProducersSendOnceEach() throws Exception {
        int messages = setup.leased() ? 2_000 : 10_000;
        Queue<Integer> delivered = new ConcurrentLinkedQueue<>();
        List<Future<Boolean>> tasks = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Client consumer = worker("worker=process" + i % 2, "streamTimeout=200ms");
            Random random = new Random(i);
            tasks.add(inBackground(() -> consume(consumer, random, delivered, messages)));
        }
        for (int i = 0; i < 4; i++) {
            Client producer = worker("worker=producer");
            int first = i;
            tasks.add(inBackground(() -> produce(producer, first, messages)));
        }
        for (Future<Boolean> task : tasks) {
            task.get();
        }
        assertThat(delivered).hasSize(messages).doesNotHaveDuplicates();
        assertThat(admin.ids("SELECT id FROM jobs")).isEmpty();
    }

    private static boolean produce(Client producer, int first, int messages) throws SQLException {
        Random random = new Random(first);
        for (int id = first; id < messages; ) {
            producer.run("INSERT INTO jobs VALUES (?, 'R', 0, 0)", id);
            if (random.nextInt(10) == 0) {
                producer.rollback();
            } else {
                producer.commit();
                id += 4;
            }
        }
        return true;
    }

    private static boolean consume(Client consumer, Random random, Queue<Integer> delivered, int messages)
            throws SQLException {
        ResultSet stream = consumer.open(0, CONSUME);
        while (delivered.size() < messages) {
            try {
                int id = next(stream);
                if (random.nextInt(10) == 0) {
                    consumer.rollback();
                } else {
                    consumer.commit();
                    delivered.add(id);
                }
            } catch (SQLException e) {
                if (e.getErrorCode() != 8006 && !"40001".equals(e.getSQLState())) {
                    throw e;
                }
            }
        }
        return true;
    }

    private static int next(ResultSet stream) throws SQLException {
        assertThat(stream.next()).isTrue();
        return stream.getInt(1);
    }

    @Test
    void aJobThatIsQueuedAgainBehindABacklogComesAgain() throws SQLException {
        addJobs(1, 100);
        Client a = worker();
        ResultSet stream =
                a.open(1, "SELECT id FROM STREAM(jobs) WHERE state = 'R' FOR SKIP CONFLICT ACCESS IN EXCLUSIVE MODE");
        List<Integer> ids = new ArrayList<>();
        while (ids.size() < 3 && stream.next()) {
            ids.add(stream.getInt(1));
            a.finish(stream.getInt(1));
            a.commit();
            admin.run("UPDATE jobs SET state = 'R' WHERE id = 1 AND 2 = " + ids.size());
        }
        assertThat(ids).containsExactly(1, 2, 1);
    }
}
