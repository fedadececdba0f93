package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WaitTest extends Contract {
    private static final String FIRST_JOB = "SELECT id FROM jobs WHERE id = 1 AND state = 'R' FOR UPDATE";

    private Client holder;

    @BeforeEach
    void holdTheFirstJob() throws SQLException {
        createJobs(3);
        holder = stranger();
        holder.claim(1);
    }

    @Test
    void nowaitFailsAtOnceWithTheTransactionIntact() throws SQLException {
        Client a = worker();
        a.finish(3);
        SQLException busy = failure(() -> a.ids(FIRST_JOB + " NOWAIT"));
        assertThat(busy.getErrorCode()).isEqualTo(54);
        assertThat(busy.getSQLState()).isEqualTo("61000");
        assertThat(a.ids("SELECT id FROM jobs WHERE id > 1 FOR UPDATE NOWAIT")).containsExactly(2, 3);
        a.commit();
        assertThat(admin.ids("SELECT id FROM jobs WHERE state = 'D'")).containsExactly(3);
    }

    @Test
    void aFailedNowaitKeepsNoRowInATransactionThatHadNone() throws SQLException {
        Client a = worker();
        failure(() -> a.ids("SELECT id FROM jobs ORDER BY id DESC FOR UPDATE NOWAIT"));
        assertThat(stranger().claim(0)).containsExactly(2, 3);
    }

    @Test
    void nowaitFailsOnARowLockedWithoutTheDriver() throws SQLException {
        needsRowLocks();
        outsider().lock(2);
        assertThat(failure(() -> worker().ids("SELECT id FROM jobs WHERE id = 2 FOR UPDATE NOWAIT"))
                        .getErrorCode())
                .isEqualTo(54);
    }

    @Test
    void waitFailsAfterItsSeconds() throws SQLException {
        Client a = worker();
        Instant start = Instant.now();
        assertThat(failure(() -> a.ids(FIRST_JOB + " WAIT 1")).getErrorCode()).isEqualTo(30006);
        assertThat(Duration.between(start, Instant.now())).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void waitGetsARowThatComesFree() throws Exception {
        Client a = worker();
        Future<List<Integer>> waiting = blockedInDriver(() -> a.ids(FIRST_JOB + " WAIT 60"));
        holder.rollback();
        assertThat(waiting.get()).containsExactly(1);
    }

    @Test
    void aPlainForUpdateWaitsAndChecksTheRowAgain() throws Exception {
        Client a = worker();
        Future<List<Integer>> waiting = inBackground(() -> a.ids(FIRST_JOB + " OF state"));
        assertThatThrownBy(() -> waiting.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        holder.finish(1);
        holder.commit();
        assertThat(waiting.get()).isEmpty();
    }

    @Test
    void cancelEndsAWait() throws Exception {
        PreparedStatement statement = worker().prepare(FIRST_JOB + " WAIT 60");
        Future<ResultSet> waiting = blockedInDriver(statement::executeQuery);
        statement.cancel();
        failure(waiting::get);
    }

    @Test
    void theQueryTimeoutCoversTheWholeClaim() throws SQLException {
        PreparedStatement statement = worker().prepare(FIRST_JOB + " WAIT 60");
        statement.setQueryTimeout(1);
        assertThat((Throwable) failure(statement::executeQuery)).isInstanceOf(SQLTimeoutException.class);
    }

    @Test
    void abortDoesNotWaitBehindAClaim() throws Exception {
        Client a = worker();
        Future<List<Integer>> waiting = blockedInDriver(() -> a.ids(FIRST_JOB + " WAIT 60"));
        a.connection.abort(Runnable::run);
        failure(waiting::get);
    }
}
