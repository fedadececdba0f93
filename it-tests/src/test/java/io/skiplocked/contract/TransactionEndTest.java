package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.server.Server;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransactionEndTest extends Contract {
    private Client a;

    @BeforeEach
    void claimTheFirstJob() throws SQLException {
        createJobs(2);
        a = worker();
        assertThat(a.claim(1)).containsExactly(1);
    }

    @Test
    void everyEndOfATransactionFreesItsRows() throws Exception {
        Map<String, AutoCloseable> ends = new LinkedHashMap<>();
        ends.put("commit()", a::commit);
        ends.put("rollback()", a::rollback);
        ends.put("setAutoCommit(true)", () -> a.connection.setAutoCommit(true));
        for (String text : List.of("COMMIT", "commit work;", "/* done */ ROLLBACK", "SET autocommit = 1")) {
            ends.put(text, () -> a.run(text));
        }
        ends.put("prepared COMMIT", () -> a.prepare("COMMIT").execute());
        ends.put("close()", a::close);
        Client sameProcess = worker();
        Client otherProcess = stranger();
        for (Map.Entry<String, AutoCloseable> end : ends.entrySet()) {
            a.connection.setAutoCommit(false);
            assertThat(a.claim(1)).containsExactly(1);
            end.getValue().close();
            for (Client other : List.of(sameProcess, otherProcess)) {
                assertThat(other.claim(1)).as(end.getKey()).containsExactly(1);
                other.rollback();
            }
        }
    }

    @Test
    void abortFreesTheRows() throws Exception {
        a.connection.abort(Runnable::run);
        Client b = worker();
        eventually(() -> b.claim(0).contains(1));
        assertThat(a.connection.isClosed()).isTrue();
    }

    @Test
    void ddlFreesTheRowsWhereItCommits() throws SQLException {
        a.run("CREATE TABLE notes (id NUMBER(9))");
        assertThat(stranger().claim(1)).containsExactly(on(Server.POSTGRES, Server.SQLITE) ? 2 : 1);
    }

    @Test
    void aConnectionThatTheServerKillsFreesItsRowsBeforeItsOwnerKnows() throws Exception {
        assumeTrue(setup.server().isMySql() || on(Server.POSTGRES));
        kill(a);
        Client b = worker();
        eventually(() -> b.claim(1).contains(1));
        failure(a::commit);
    }

    @Test
    void inAutoCommitAClaimIsItsOwnTransaction() throws SQLException {
        addJobs(3, 30);
        assertThat(admin.claim(0)).hasSize(29).doesNotContain(1);
        assertThat(admin.connection.getAutoCommit()).isTrue();
        assertThat(stranger().claim(0)).hasSize(29);
    }

    @Test
    void beginAsTextHoldsRowsUntilCommitAsText() throws SQLException {
        admin.run("BEGIN");
        assertThat(admin.claim(1)).containsExactly(2);
        Client b = stranger();
        assertThat(b.claim(0)).isEmpty();
        admin.run("COMMIT");
        assertThat(b.claim(0)).containsExactly(2);
    }

    @Test
    void aRollbackToASavepointFreesRowsOnlyWhereTheTargetDoes() throws SQLException {
        addJobs(3, 3);
        Savepoint savepoint = a.connection.setSavepoint();
        assertThat(a.claim(2)).containsExactly(1, 2);
        a.connection.rollback(savepoint);
        assertThat(stranger().claim(0)).isEqualTo(on(Server.POSTGRES, Server.H2) ? List.of(2, 3) : List.of(3));
    }

    @Test
    void aRowThatIsClaimedAgainAfterASavepointStaysTheTransactionsOwn() throws SQLException {
        Savepoint savepoint = a.connection.setSavepoint();
        assertThat(a.claim(1)).containsExactly(1);
        a.connection.rollback(savepoint);
        assertThat(a.ids("SELECT id FROM jobs WITH (READPAST) ORDER BY id")).containsExactly(1, 2);
    }

    @Test
    void soDoesASavepointAtTheVeryStartGivenAsText() throws SQLException {
        a.rollback();
        a.run("SAVEPOINT start_of_work");
        a.finish(a.claim(1).get(0));
        a.run("ROLLBACK TO SAVEPOINT start_of_work");
        assertThat(worker().claim(0)).isEqualTo(on(Server.POSTGRES, Server.H2) ? List.of(1, 2) : List.of(2));
        assertThat(a.ids("SELECT runs FROM jobs WHERE id = 1")).containsExactly(0);
    }

    @Test
    void theLoserOfADeadlockHearsOfItAndLosesItsRows() throws Exception {
        needsRowLocks();
        Client b = stranger();
        assertThat(b.claim(1)).containsExactly(2);
        Map<Client, Future<Client>> crossing =
                Map.of(a, inBackground(() -> a.lock(2)), b, inBackground(() -> b.lock(1)));
        List<String> states = new ArrayList<>();
        for (Map.Entry<Client, Future<Client>> each : crossing.entrySet()) {
            try {
                each.getValue().get();
            } catch (ExecutionException e) {
                states.add(((SQLException) e.getCause()).getSQLState());
                crossing.keySet().stream()
                        .filter(client -> client != each.getKey())
                        .forEach(winner -> a = winner);
            }
        }
        for (Future<Client> each : crossing.values()) {
            eventually(each::isDone);
        }
        a.commit();
        assertThat(states).containsExactly("40001");
        assertThat(stranger().claim(0)).containsExactly(1, 2);
    }
}
