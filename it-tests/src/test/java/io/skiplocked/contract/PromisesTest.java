package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skiplocked.database.Queries;
import io.skiplocked.server.Server;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class PromisesTest extends Contract {
    private static final String BY_WEIGHT =
            "SELECT id FROM jobs WHERE state = 'R' ORDER BY weight DESC FOR UPDATE SKIP LOCKED";
    private static final String UNORDERED = "SELECT id FROM jobs WHERE state = 'R' FOR UPDATE SKIP LOCKED";

    @Test
    void noTwoTransactionsHoldOneRow() throws SQLException {
        createJobs(6);
        assertThat(worker().claim(2)).containsExactly(1, 2);
        assertThat(worker().claim(1)).containsExactly(3);
        assertThat(stranger().claim(2)).containsExactly(4, 5);
        assertThat(worker().claim(5)).containsExactly(6);
        assertThat(stranger().claim(5)).isEmpty();
    }

    @Test
    void aClaimedRowIsLockedAgainstSessionsWithoutTheDriver() throws Exception {
        needsRowLocks();
        createJobs(1);
        Client a = worker();
        a.claim(1);
        Client outsider = outsider();
        Future<Integer> update =
                inBackground(() -> outsider.run("UPDATE jobs SET state = 'X' WHERE id = 1 AND runs = 0"));
        assertThatThrownBy(() -> update.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        a.finish(1);
        a.commit();
        assertThat(update.get()).isZero();
    }

    @Test
    void rowsLockedInOtherWaysAreSkipped() throws SQLException {
        needsRowLocks();
        createJobs(6);
        Client outsider = outsider().lock(1, 3);
        worker().lock(4);
        assertThat(worker().claim(2)).containsExactly(2, 5);
        outsider.rollback();
        assertThat(worker().claim(0)).containsExactly(1, 3, 6);
    }

    @Test
    void skippingHarmsNoEarlierWork() throws SQLException {
        needsRowLocks();
        createJobs(4);
        outsider().lock(2);
        stranger().claim(1, BY_WEIGHT);
        Client a = worker();
        a.finish(a.claim(1).get(0));
        assertThat(a.claim(0)).containsExactly(3);
        a.commit();
        assertThat(admin.ids("SELECT id FROM jobs WHERE state = 'D'")).containsExactly(1);
    }

    @Test
    void aClaimPagesPastAnyNumberOfHeldRows() throws SQLException {
        createJobs(1200);
        assertThat(stranger().claim(1199)).hasSize(1199);
        assertThat(worker().claim(5)).containsExactly(1200);
    }

    @Test
    void aFailureIsNeverAnEmptyResult() throws SQLException {
        createJobs(1);
        Client a = worker();
        PreparedStatement claim = a.prepare(Client.CLAIM);
        claim.executeQuery().close();
        a.commit();
        new Client(database.connectDirectly(), true).run("DROP TABLE jobs");
        assertThat(failure(claim::executeQuery).getMessage())
                .containsIgnoringCase(on(Server.HSQLDB) ? "statement is invalid" : "jobs");
    }

    @Test
    void aSortedClaimTakesTheFirstFreeRowsAndNoOthers() throws SQLException {
        createJobs(9);
        assertThat(stranger().claim(2, BY_WEIGHT)).containsExactly(9, 8);
        assertThat(stranger().claim(3, BY_WEIGHT)).containsExactly(7, 6, 5);
        assertThat(stranger().claim(1, BY_WEIGHT)).containsExactly(4);
        assertThat(stranger().claim(0)).containsExactly(1, 2, 3);
    }

    @Test
    void withoutOrderRowsComeInKeyOrder() throws SQLException {
        createJobs(0);
        admin.run("INSERT INTO jobs VALUES (3, 'R', 0, 0), (1, 'R', 0, 0), (2, 'R', 0, 0)");
        Client a = worker();
        assertThat(a.claim(2, UNORDERED)).containsExactly(1, 2);
        a.rollback();
        assertThat(a.claim(1, UNORDERED)).containsExactly(1);
    }

    @Test
    void aRowThatStoppedMatchingIsNeitherReturnedNorKept() throws SQLException {
        createJobs(4);
        ResultSet cursor = worker().open(1, Client.CLAIM);
        cursor.next();
        admin.finish(2);
        admin.finish(4);
        assertThat(Queries.all(cursor, row -> row.getInt(1))).containsExactly(3);
        assertThat(stranger().ids("SELECT id FROM jobs FOR UPDATE SKIP LOCKED")).containsExactly(2, 4);
    }

    @Test
    void aFinishedRowBehindHeldOnesIsNotKept() throws SQLException {
        createJobs(5);
        ResultSet cursor = worker().open(1, Client.CLAIM);
        cursor.next();
        assertThat(stranger().claim(2)).containsExactly(2, 3);
        admin.finish(4);
        admin.finish(5);
        assertThat(cursor.next()).isFalse();
        assertThat(stranger().ids("SELECT id FROM jobs FOR UPDATE SKIP LOCKED")).containsExactly(4, 5);
    }

    @Test
    void producersAreNeverBlocked() throws SQLException {
        createJobs(2);
        assertThat(worker().claim(0)).containsExactly(1, 2);
        addJobs(3, 3);
        admin.run("INSERT INTO jobs VALUES (0, 'R', 0, 0)");
        assertThat(worker().claim(0)).containsExactly(0, 3);
    }

    @Test
    void aTransactionSeesItsOwnChangesAndClaimsItsOwnRowsAgain() throws SQLException {
        createJobs(3);
        Client a = worker();
        assertThat(a.claim(2)).containsExactly(1, 2);
        assertThat(a.claim(2)).containsExactly(1, 2);
        a.finish(1);
        a.lock(3);
        a.run("INSERT INTO jobs VALUES (0, 'R', 0, 0)");
        assertThat(a.claim(0)).containsExactly(0, 2, 3);
        assertThat(stranger().claim(0)).isEmpty();
        a.commit();
        assertThat(stranger().claim(0)).containsExactly(0, 2, 3);
    }
}
