package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.database.Queries;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FormsTest extends Contract {
    private static final String LOCK = " FOR UPDATE SKIP LOCKED";
    private static final String HEAVIEST = "SELECT id FROM jobs WHERE state = 'R' ORDER BY weight DESC";

    @BeforeEach
    void holdTheFirstAndLastOfSixJobs() throws SQLException {
        createJobs(6);
        assertThat(stranger().ids("SELECT id FROM jobs WHERE id IN (1, 6)" + LOCK))
                .hasSize(2);
    }

    @Test
    void rownumPicksRowsBeforeHeldOnesAreSkippedAndBeforeSorting() throws SQLException {
        Client a = worker();
        assertThat(a.ids("SELECT id FROM jobs WHERE ROWNUM = 1" + LOCK)).isEmpty();
        assertThat(a.ids("SELECT id FROM jobs WHERE ROWNUM <= ? AND state = ?" + LOCK, 3, "R"))
                .containsExactly(2, 3);
        assertThat(a.ids("SELECT id FROM jobs WHERE ROWNUM < 4 ORDER BY weight DESC" + LOCK))
                .containsExactly(3, 2);
        assertThat(a.ids("SELECT id FROM jobs WHERE ROWNUM > 1" + LOCK)).isEmpty();
        assertThat(stranger().claim(0)).containsExactly(4, 5);
    }

    @Test
    void soDoesALimitInsideASubqueryOrInlineView() throws SQLException {
        Client a = worker();
        assertThat(a.ids("SELECT id FROM (" + HEAVIEST + ") WHERE ROWNUM <= 2" + LOCK))
                .containsExactly(5);
        assertThat(a.ids("SELECT v.id FROM (" + HEAVIEST + " FETCH FIRST 3 ROWS ONLY) v WHERE v.id < 5" + LOCK))
                .containsExactly(4);
        assertThat(a.ids("SELECT id FROM jobs WHERE id IN (" + HEAVIEST + " FETCH FIRST ? ROWS ONLY)" + LOCK, 3))
                .containsExactly(4, 5);
        assertThat(a.ids(
                        "SELECT id FROM jobs WHERE id IN (SELECT id FROM (" + HEAVIEST + ") WHERE ROWNUM <= 2)" + LOCK))
                .containsExactly(5);
        assertThat(stranger().claim(0)).containsExactly(2, 3);
    }

    @Test
    void aSubquerysFilterIsCheckedAgainUnderTheLock() throws SQLException {
        ResultSet cursor = worker().open(
                        1,
                        "SELECT j.id FROM jobs j WHERE j.id IN (SELECT j.id FROM jobs j WHERE j.state = 'R' ORDER BY j.id FETCH FIRST 4 ROWS ONLY)"
                                + LOCK);
        cursor.next();
        admin.finish(3);
        assertThat(Queries.all(cursor, row -> row.getInt(1))).containsExactly(4);
        assertThat(stranger().ids("SELECT id FROM jobs" + LOCK)).containsExactly(3, 5);
    }

    @Test
    void withTheOptionRownumCountsOnlyReturnedRows() throws SQLException {
        assertThat(stranger("rownum=unlocked").ids("SELECT id FROM jobs WHERE ROWNUM = 1" + LOCK))
                .containsExactly(2);
        assertThat(stranger("rownum=unlocked").ids("SELECT id FROM (" + HEAVIEST + ") WHERE ROWNUM = 1" + LOCK))
                .containsExactly(5);
        assertThat(stranger("rownum=unlocked")
                        .ids("SELECT id FROM jobs WHERE id IN (SELECT id FROM (" + HEAVIEST + ") WHERE ROWNUM = 1)"
                                + LOCK))
                .containsExactly(4);
    }

    @Test
    void aLimitBesideTheLockClauseCountsReturnedRows() throws SQLException {
        assertThat(stranger().ids(HEAVIEST + " LIMIT ?" + LOCK, 1)).containsExactly(5);
        assertThat(stranger("source=target").ids(HEAVIEST + LOCK + " LIMIT 1")).containsExactly(4);
        assertThat(stranger().claim(1, HEAVIEST + " FETCH FIRST 2 ROWS ONLY" + LOCK))
                .containsExactly(3);
        assertThat(stranger().ids(HEAVIEST + " LIMIT 0" + LOCK)).isEmpty();
        assertThat(stranger().claim(0)).containsExactly(2);
    }

    @Test
    void sqlAsPeopleTypeItMeansTheSame() throws SQLException {
        String typed = "\uFEFF-- who's next?\r\nselect ID /* FOR UPDATE NOWAIT? */\r\n\r\n\r\nfrom JOBS J\r\n"
                + "where j.STATE <> q'[it's ?]' and \"WEIGHT\" > ?\r\n\r\n\r\nfor update\tskip\r\nlocked order by 1 desc; -- done\r\n";
        assertThat(worker().ids(typed, 2)).containsExactly(5, 4, 3);
    }

    @Test
    void aClaimThatCannotBeHonouredIsRefusedAndLocksNothing() throws SQLException {
        Client a = worker();
        assertRefused(() -> a.ids("SELECT DISTINCT state FROM jobs" + LOCK), "DISTINCT");
        assertRefused(() -> a.ids("SELECT state FROM jobs GROUP BY state" + LOCK), "GROUP BY");
        assertRefused(() -> a.ids("SELECT id FROM jobs UNION SELECT id FROM jobs" + LOCK), "UNION");
        assertRefused(() -> a.ids("SELECT id FROM jobs WHERE WHERE" + LOCK), "SKIP LOCKED");
        assertRefused(() -> a.ids("SELECT id FROM jobs SKIP LOCKED"), "SKIP LOCKED");
        assertRefused(() -> a.ids("SELECT id FROM no_such_table" + LOCK), "no_such_table");
        assertRefused(() -> a.prepare(Client.CLAIM).executeUpdate(), "executeQuery");
        assertThat(stranger().claim(0)).containsExactly(2, 3, 4, 5);
    }
}
