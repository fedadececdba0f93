package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.database.Queries;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JoinTest extends Contract {
    private static final String JOIN =
            "SELECT j.id, t.name FROM jobs j JOIN tenants t ON t.id = j.weight WHERE t.paused = 0 ORDER BY j.id";

    /** Jobs 1 and 2 belong to tenant 1, job 3 to tenant 2, and job 4 to none. */
    @BeforeEach
    void createJobsOfTenants() throws SQLException {
        createJobs(0);
        createTable("tenants", "id NUMBER(9) PRIMARY KEY, name VARCHAR2(9), paused NUMBER(1)");
        admin.run("INSERT INTO tenants VALUES (1, 'one', 0), (2, 'two', 0)");
        admin.run("INSERT INTO jobs VALUES (1, 'R', 1, 0), (2, 'R', 1, 0), (3, 'R', 2, 0), (4, 'R', 9, 0)");
    }

    @Test
    void ofLocksOnlyTheTablesThatItNames() throws SQLException {
        assertThat(stranger().claim(1, JOIN + " FOR UPDATE OF j.state SKIP LOCKED"))
                .containsExactly(1);
        assertThat(stranger().claim(1, JOIN + " FOR UPDATE OF state SKIP LOCKED"))
                .containsExactly(2);
        assertThat(stranger().ids("SELECT id FROM tenants FOR UPDATE SKIP LOCKED"))
                .containsExactly(1, 2);
        assertThat(stranger("source=target").rows(JOIN + " FOR UPDATE OF j SKIP LOCKED"))
                .containsExactly("3|two");
    }

    @Test
    void withoutOfAHeldParentHidesItsChildrenAndLeavesThemFree() throws SQLException {
        assertThat(stranger().claim(1, JOIN + " FOR UPDATE SKIP LOCKED")).containsExactly(1);
        assertThat(stranger().ids(JOIN + " FOR UPDATE SKIP LOCKED")).containsExactly(3);
        assertThat(stranger().claim(0)).containsExactly(2, 4);
    }

    @Test
    void theJoinIsCheckedAgainUnderTheLock() throws SQLException {
        ResultSet cursor = worker().open(1, JOIN + " FOR UPDATE OF j.state SKIP LOCKED");
        cursor.next();
        admin.run("UPDATE tenants SET paused = 1 WHERE id = 1");
        assertThat(Queries.all(cursor, row -> row.getInt(1))).containsExactly(3);
    }

    @Test
    void anOuterJoinKeepsRowsWithoutAPartner() throws SQLException {
        assertThat(
                        worker().rows(
                                        "SELECT j.id, t.name FROM jobs j LEFT JOIN tenants t ON t.id = j.weight WHERE j.id > 2 FOR UPDATE SKIP LOCKED"))
                .containsExactly("3|two", "4|null");
    }

    @Test
    void aParentComesOnceForEachChild() throws SQLException {
        assertThat(
                        worker().rows(
                                        "SELECT t.name, j.id FROM tenants t, jobs j WHERE t.id = j.weight ORDER BY j.id DESC FOR UPDATE OF t.name SKIP LOCKED"))
                .containsExactly("two|3", "one|2", "one|1");
        assertThat(stranger().claim(0)).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aSubqueryLocksNothingAndKeepsItsOwnNames() throws SQLException {
        assertThat(
                        worker().ids(
                                        "SELECT id FROM (SELECT * FROM jobs) v WHERE NOT EXISTS"
                                                + " (SELECT 1 FROM jobs WHERE jobs.weight = v.weight AND jobs.id < v.id) FOR UPDATE SKIP LOCKED"))
                .containsExactly(1, 3, 4);
        assertThat(stranger().claim(0)).containsExactly(2);
    }
}
