package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.skiplocked.database.Queries;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a busy queue with a fitting index, MySQL's own statement takes the rows. It must keep no other lock. */
class IndexWalkTest extends Fixture {
    @BeforeEach
    void createTenJobs() throws Exception {
        assumeFalse(Server.chosen(Server.MYSQL84).isEmpty());
        open(Server.MYSQL84.newDatabase());
        createJobs(10);
    }

    @Test
    void aWalkIsTheClaimsOnlyStatement() throws SQLException {
        Client a = worker().busy(Client.CLAIM);
        assertThat(stranger().busy(Client.CLAIM).claim(2)).containsExactly(1, 2);
        assertThat(a.claim(3)).containsExactly(3, 4, 5);
        assertThat(lockedEntries()).containsExactly("'R', 1", "'R', 2", "'R', 3", "'R', 4", "'R', 5");
        assertThat(lastStatements(a)).startsWith("walk", "rollback");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    INT NOT NULL DEFAULT 1                   | 1     | id
                    VARCHAR(9) DEFAULT 'new'                 | 'new' | id
                    ENUM('new', 'done') DEFAULT 'new'        | 'new' | id
                    CHAR(1) CHARACTER SET latin1 DEFAULT 'N' | 'N'   | id
                    BOOLEAN NOT NULL DEFAULT 0               | 0     | runs
                    """)
    void aFilterThatTheLookupSettlesIsWalkedAndCheckedToo(String type, String value, String order) throws SQLException {
        outsider().run("ALTER TABLE jobs ADD phase " + type + ", ADD INDEX jobs_by_phase (phase, " + order + ")");
        String claim =
                "SELECT id, runs FROM jobs WHERE phase = " + value + " ORDER BY " + order + " FOR UPDATE SKIP LOCKED";
        Client a = worker().busy(claim);
        Client b = stranger().busy(claim);
        assertThat(a.claim(1, claim)).containsExactly(1);
        assertThat(lastStatements(a)).startsWith("walk", "rollback");
        outsider().lock(2);
        assertThat(b.claim(1, claim)).containsExactly(3);
        assertThat(lockedEntries()).map(entry -> entry.replaceAll(".*, ", "")).containsExactly("1", "3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"m.status = ? AND m.due <= SYSDATE ORDER BY m.due", "status IN (?) ORDER BY due, tenant, code"})
    void aQueueWithTextKeysAndDueTimesIsWalked(String rest) throws SQLException {
        outsider()
                .run(
                        "CREATE TABLE mail (tenant INT, code VARCHAR(36), status VARCHAR(9), due DATETIME(3) NOT NULL, body TEXT,"
                                + " PRIMARY KEY (tenant, code), INDEX (status, due))"
                                + " SELECT id tenant, UUID() code, 'new' status, NOW() - INTERVAL id DAY due, '' body FROM jobs");
        String claim = "SELECT m.tenant, m.body FROM mail m WHERE " + rest + " FOR UPDATE SKIP LOCKED";
        Client a = worker().busy(claim, "new");
        assertThat(a.claim(2, claim, "new")).containsExactly(10, 9);
        assertThat(lastStatements(a)).startsWith("walk", "rollback");
        assertThat(lockedEntries()).hasSize(2);
    }

    @Test
    void theApplicationSeesOnlyItsOwnColumns() throws SQLException {
        String claim =
                "SELECT * FROM jobs WHERE state = 'R' ORDER BY id FETCH FIRST 2 ROWS ONLY FOR UPDATE SKIP LOCKED";
        Client a = worker().busy(claim);
        try (PreparedStatement statement = a.prepare(claim);
                ResultSet rows = statement.executeQuery()) {
            assertThat(Queries.all(rows, Client::text)).containsExactly("1|R|1|0", "2|R|2|0");
        }
        assertThat(lastStatements(a)).startsWith("walk");
    }

    @Test
    void aStrayLockIsAlsoCaughtInAStatementThatIsPreparedOnTheServer() throws SQLException {
        String url = TestDatabase.throughDriver(database.url) + "&useServerPrepStmts=true";
        try (Client a = new Client(DriverManager.getConnection(url), false).busy(Client.CLAIM)) {
            outsider().lock(1);
            assertThat(a.claim(1)).containsExactly(2);
            assertThat(lockedEntries()).containsExactly("'R', 2");
        }
    }

    @ParameterizedTest(name = "job {0} is held, and {1} are asked for")
    @CsvSource({"1, 1", "2, 3", "10, 10"})
    void theHolderOfARowThatWasPassedCanFinishIt(int held, int wanted) throws SQLException {
        Client a = worker().busy(Client.CLAIM);
        Client outsider = impatient().lock(held);
        assertThat(a.claim(wanted)).hasSize(Math.min(wanted, 9)).doesNotContain(held);
        outsider.finish(held);
        outsider.commit();
        assertThat(admin.ids("SELECT id FROM jobs WHERE state = 'D'")).containsExactly(held);
    }

    @ParameterizedTest
    @ValueSource(strings = {"state = 'R'", "owner IS NULL"})
    void aRowThatWasTakenByKeyDoesNotStopTheNextWalk(String filter) throws SQLException {
        outsider().run("ALTER TABLE jobs ADD owner INT, ADD INDEX jobs_by_owner (owner)");
        String claim = Client.CLAIM.replace("state = 'R'", filter);
        Client a = stranger().busy(claim);
        Client b = stranger().busy(claim);
        Client outsider = outsider().lock(1);
        assertThat(a.claim(1, claim)).containsExactly(2);
        outsider.run("DELETE FROM jobs WHERE id = 1");
        outsider.commit();
        assertThat(b.claim(1, claim)).containsExactly(3);
        assertThat(lastStatements(b)).startsWith("walk", "rollback", "walk");
        assertThat(lockedEntries()).map(entry -> entry.replaceAll(".*, ", "")).containsExactly("2", "3");
    }

    @Test
    void entriesThatFailTheFilterOrAwaitTheirPurgeStayFree() throws SQLException {
        admin.run("CREATE INDEX jobs_by_weight ON jobs (state, id, weight)");
        String heavy = "SELECT id, runs FROM jobs WHERE state = 'R' AND weight > ? ORDER BY id FOR UPDATE SKIP LOCKED";
        Client a = worker().busy(heavy, 0);

        Client purgeBlocker = outsider();
        purgeBlocker.connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        purgeBlocker.ids("SELECT id FROM jobs");
        admin.finish(1);
        assertThat(a.claim(1, heavy, 3)).containsExactly(4);
        assertThat(lastStatements(a)).startsWith("walk");
        assertThat(lockedEntries()).containsExactly("'R', 4, 4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ORDER BY id DESC", "ORDER BY weight", "AND weight > 0 ORDER BY id", "OR 1 = 0 ORDER BY id"})
    void anIndexThatDoesNotFilterAndSortByItselfIsNotWalked(String rest) throws SQLException {
        String claim = "SELECT id, runs FROM jobs WHERE state = 'R' " + rest + " FOR UPDATE SKIP LOCKED";
        Client a = worker().busy(claim);
        assertThat(a.claim(1, claim)).hasSize(1);
        assertThat(lastStatements(a)).doesNotContain("walk");
        assertThat(lockedEntries()).isEmpty();
    }

    @Test
    void aSessionThatPushesNoConditionDownDoesNotWalk() throws SQLException {
        worker().busy(Client.CLAIM);
        Client a = worker();
        a.run("SET optimizer_switch = 'index_condition_pushdown=off'");
        a.commit();
        a.busy(Client.CLAIM);
        outsider().lock(1);
        assertThat(a.claim(1)).containsExactly(2);
        assertThat(lockedEntries()).isEmpty();
    }

    @Test
    void aTransactionThatHasWrittenIsNeverRolledBackForAWalk() throws SQLException {
        Client a = worker().busy(Client.CLAIM);
        outsider().lock(1);
        a.finish(10);
        assertThat(a.claim(1)).containsExactly(2);
        a.commit();
        assertThat(admin.ids("SELECT id FROM jobs WHERE state = 'D'")).containsExactly(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP INDEX jobs_by_state", "ALTER INDEX jobs_by_state INVISIBLE"})
    void aClaimOutlivesItsIndex(String change) throws SQLException {
        Client a = worker().busy(Client.CLAIM);
        outsider().run("ALTER TABLE jobs " + change);
        assertThat(a.busy(Client.CLAIM).claim(2)).containsExactly(1, 2);
    }

    private Client impatient() throws SQLException {
        Client outsider = outsider();
        outsider.run("SET innodb_lock_wait_timeout = 1");
        return outsider;
    }

    private List<String> lockedEntries() throws SQLException {
        return outsider()
                .rows(
                        "SELECT lock_data FROM performance_schema.data_locks"
                                + " WHERE object_schema = ? AND index_name <> 'PRIMARY' ORDER BY lock_data",
                        database.name);
    }

    /** The newest first. */
    private List<String> lastStatements(Client client) throws SQLException {
        int id;
        try (Statement statement = client.connection.createStatement()) {
            id = Queries.all(statement.executeQuery("SELECT CONNECTION_ID()"), row -> row.getInt(1))
                    .get(0);
        }
        return outsider()
                .rows(
                        "SELECT IF(sql_text LIKE '%skiplocked_entries%', 'walk', LOWER(sql_text))"
                                + " FROM performance_schema.events_statements_history"
                                + " WHERE thread_id = PS_THREAD_ID(?) ORDER BY event_id DESC LIMIT 1, 9",
                        id);
    }
}
