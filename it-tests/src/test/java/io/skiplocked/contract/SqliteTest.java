package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the driver does for SQLite alone: it copies rows out, and passes the write lock on. */
class SqliteTest extends SqliteFixture {
    @Test
    void copiedRowsCanBeReadInAnyOrder() throws SQLException {
        createJobs(40);
        try (Statement statement = worker().connection
                        .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
                ResultSet rows = statement.executeQuery(
                        "SELECT id, state FROM jobs ORDER BY id FETCH FIRST 40 ROWS ONLY FOR UPDATE SKIP LOCKED")) {
            for (int row : List.of(1, 2, 2, 16, 17, 15, 40, 33, 1)) {
                assertThat(rows.absolute(row)).isTrue();
                assertThat(Client.text(rows)).isEqualTo(row + "|R");
            }
        }
    }

    @Test
    void aWriterThatNeverEndsItsTurnStopsNobody() throws SQLException {
        createJobs(2);
        Client a = worker();
        // Writers only wait behind turns that were quick and wrote twice.
        for (int turn = 0; turn < 100; turn++) {
            a.lock(1, 2).commit();
        }
        a.finish(1);
        a.connection.abort(Runnable::run);
        Client b = worker();
        b.finish(2);
        b.commit();
        assertThat(admin.ids("SELECT id FROM jobs WHERE state = 'D'")).containsExactly(2);
    }

    @Test
    void anInterruptedThreadStillWritesAndStaysInterrupted() throws SQLException {
        createJobs(1);
        Client a = worker();
        Thread.currentThread().interrupt();
        a.finish(1);
        assertThat(Thread.interrupted()).isTrue();
        a.commit();
        assertThat(admin.ids("SELECT runs FROM jobs")).containsExactly(1);
    }
}
