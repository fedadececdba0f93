package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.database.MySql;
import io.skiplocked.server.Server;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChangeTest extends Contract {
    private static final String HEAD =
            "SELECT id FROM jobs WHERE state = 'R' ORDER BY id LIMIT 2 FOR UPDATE SKIP LOCKED";
    private static final String EMBEDDED = "SELECT id FROM (DELETE FROM jobs FOR SKIP CONFLICT ACCESS) AS gone";

    private Client first;

    @BeforeEach
    void holdTheFirstOfFiveJobs() throws SQLException {
        createJobs(5);
        first = stranger();
        first.claim(1);
    }

    @Test
    void everyFormDeletesTheFirstFreeRowsAndARollbackBringsThemBack() throws SQLException {
        Client a = worker();
        for (String form : List.of(
                "DELETE TOP (2) FROM jobs WITH (READPAST) OUTPUT deleted.id",
                "DELETE TOP (2) j OUTPUT deleted.id FROM dbo.jobs j WITH (READPAST, ROWLOCK)",
                "WITH h AS (SELECT TOP 2 * FROM jobs WITH (READPAST) ORDER BY id) DELETE FROM h OUTPUT deleted.id",
                "DELETE h OUTPUT deleted.id FROM (SELECT TOP (2) id FROM jobs WITH (UPDLOCK, READPAST) ORDER BY id) AS h",
                "DELETE FROM jobs OUTPUT deleted.id WHERE id IN (SELECT TOP (2) id FROM jobs WITH (READPAST) ORDER BY id)",
                "DELETE FROM j OUTPUT deleted.id FROM jobs j JOIN (SELECT TOP (2) id FROM jobs WITH (READPAST) ORDER BY id) h ON h.id = j.id",
                "SET NOCOUNT ON\nSET XACT_ABORT OFF\nDELETE TOP (2) jobs WITH (READPAST) OUTPUT deleted.id",
                "DELETE FROM jobs WHERE id IN (" + HEAD + ") RETURNING id",
                "DELETE FROM jobs WHERE id = ANY (" + HEAD + ") RETURNING id",
                "WITH h AS MATERIALIZED (" + HEAD + ") DELETE FROM jobs USING h WHERE jobs.id = h.id RETURNING jobs.id",
                "DELETE FROM jobs USING (" + HEAD + ") h WHERE h.id = jobs.id RETURNING h.id",
                "WITH g AS (DELETE FROM jobs WHERE id IN (" + HEAD + ") RETURNING *) SELECT id FROM g ORDER BY id",
                "SELECT [FIRST 2] id FROM (DELETE FROM jobs FOR SKIP CONFLICT ACCESS) AS gone ORDER BY id",
                "SELECT id FROM OLD TABLE (DELETE FROM jobs WHERE id < 4 SKIP LOCKED DATA)")) {
            assertThat(a.ids(form)).as(form).containsExactly(2, 3);
            assertThat(a.ids("SELECT id FROM jobs ORDER BY id")).as(form).containsExactly(1, 4, 5);
            a.rollback();
        }
    }

    @Test
    void aLockClauseInsideAQueryCountsReturnedRows() throws SQLException {
        assertThat(stranger().rows("SELECT id, state FROM jobs WHERE id IN (" + HEAD + ")"))
                .containsExactly("2|R", "3|R");
        assertThat(stranger().ids("WITH h AS (" + HEAD + ") SELECT * FROM h")).containsExactly(4, 5);
    }

    @Test
    void anUpdateReturnsOldAndNewValuesAndReadsOldOnes() throws SQLException {
        assertThat(
                        admin.rows(
                                "UPDATE TOP (2) jobs WITH (READPAST) SET weight += 10, runs = weight"
                                        + " OUTPUT deleted.weight, inserted.weight, inserted.runs, inserted.weight - deleted.weight AS step"))
                .containsExactly("2|12|2|10", "3|13|3|10");
        assertThat(
                        admin.rows(
                                "SELECT n, was FROM (UPDATE jobs SET state = 'B' WHERE id > 4 SKIP CONFLICT ACCESS RETURN new.state, old.state) c (n, was)"))
                .containsExactly("B|R");
    }

    @Test
    void anAtomicFormCompletesAtExecuteButChangesNoMoreThanItMayReturn() throws SQLException {
        PreparedStatement delete = admin.prepare("DELETE FROM jobs WITH (READPAST) OUTPUT deleted.*");
        delete.setMaxRows(3);
        delete.executeQuery().close();
        assertThat(stranger().ids("SELECT id FROM jobs ORDER BY id")).containsExactly(1, 5);
        assertThat(admin.prepare("DELETE TOP (9) FROM jobs WITH (READPAST)").executeUpdate())
                .isEqualTo(1);
    }

    @Test
    void aFailureHalfwayChangesNothingAndLeavesEarlierWork() throws SQLException {
        Client a = worker();
        a.finish(5);
        failure(
                () -> a.ids(
                        "UPDATE jobs WITH (READPAST) SET weight = (SELECT NULLIF(k.id, 4) + 10 FROM jobs k WHERE k.id = jobs.id) OUTPUT inserted.id"));
        a.commit();
        assertThat(admin.rows("SELECT state, weight FROM jobs WHERE id > 1 ORDER BY id"))
                .containsExactly("R|2", "R|3", "R|4", "D|5");
    }

    @Test
    void anEmbeddedChangeRemovesOnlyWhatItHandsOver() throws SQLException {
        ResultSet rows = admin.open(100, EMBEDDED);
        Client watcher = stranger();
        assertThat(watcher.ids("SELECT id FROM jobs")).hasSize(5);
        rows.next();
        assertThat(watcher.ids("SELECT id FROM jobs ORDER BY id")).containsExactly(1, 3, 4, 5);
        rows.close();
        assertThat(watcher.claim(0)).containsExactly(3, 4, 5);
    }

    @Test
    void withoutReadpastAChangeWaitsAndThenChecksTheRowAgain() throws Exception {
        Client holder = stranger();
        holder.claim(1);
        assumeFalse(on(Server.SQLITE), "the waiter would hold the write lock");
        Future<List<Integer>> waiting = inBackground(
                () -> admin.ids(
                        "WITH h AS (SELECT TOP (1) * FROM jobs WHERE state = 'R' AND id > 1 ORDER BY id) DELETE FROM h OUTPUT deleted.id"));
        assertThatThrownBy(() -> waiting.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        holder.finish(2);
        holder.commit();
        assertThat(waiting.get()).containsExactly(3);
    }

    @Test
    void readpastAloneReadsTheFreeRowsAndKeepsNoLock() throws SQLException {
        Client a = worker();
        assertThat(a.ids("SELECT TOP 2 id FROM jobs WITH (READPAST) ORDER BY id"))
                .containsExactly(2, 3);
        assertThat(a.ids("SELECT COUNT(*) FROM jobs FOR SKIP CONFLICT ACCESS")).containsExactly(4);
        assertThat(stranger().claim(2)).containsExactly(2, 3);
        a.claim(1);
        a.lock(5);
        assertThat(a.ids("SELECT SUM(id) FROM (SELECT id FROM jobs WITH (READPAST)) v"))
                .containsExactly(9);
    }

    @Test
    void largeAndTimeValuesArriveIntactAfterTheirRowIsGone() throws SQLException {
        first.commit();
        createTable("parcels", "id NUMBER(9) PRIMARY KEY, body BLOB, note CLOB, sent TIMESTAMP");
        byte[] body = new byte[300_000];
        new Random(1).nextBytes(body);
        Timestamp sent = Timestamp.valueOf("2020-02-03 04:05:06.789");
        admin.run("INSERT INTO parcels VALUES (1, ?, ?, ?)", body, "två".repeat(50_000), sent);
        ResultSet row = admin.open(0, "DELETE parcels WITH (READPAST) OUTPUT deleted.*");
        row.next();
        assertThat(row.getBytes("body")).isEqualTo(body);
        assertThat(row.getString("note")).isEqualTo("två".repeat(50_000));
        assertThat(row.getTimestamp("sent")).isEqualTo(sent);
    }

    @Test
    void newValuesAreThoseAfterTriggers() throws SQLException {
        assumeTrue(setup.server().isMySql());
        admin.run("CREATE TABLE notes (id INT PRIMARY KEY, n INT)");
        admin.run("CREATE TRIGGER doubled BEFORE UPDATE ON notes FOR EACH ROW SET NEW.n = NEW.n * 2");
        admin.run("INSERT INTO notes VALUES (1, 0)");
        assertThat(admin.ids("UPDATE notes WITH (READPAST) SET n = 4 OUTPUT inserted.n"))
                .containsExactly(8);
    }

    @Test
    void anInsertReturnsItsRowsWithTheirDefaults() throws SQLException {
        assumeFalse(on(Server.HSQLDB), "it has its own syntax for an identity");
        admin.run(
                "CREATE TABLE dbo.notes (id INT IDENTITY(1,1) PRIMARY KEY, body NVARCHAR(MAX), tries INT NOT NULL DEFAULT ((7)))");
        assertThat(admin.rows("INSERT dbo.notes (body) OUTPUT inserted.* VALUES (?), (N'b')", "a"))
                .containsExactly("1|a|7", "2|b|7");
        assertThat(admin.rows("INSERT INTO jobs OUTPUT inserted.id + 1 VALUES (?, 'R', 0, 0)", 9))
                .containsExactly("10");
    }

    @Test
    void aTableWithoutAKeyLosesOneRowForEachThatIsReturned() throws SQLException {
        assumeFalse(setup.leased() || on(Server.HSQLDB));
        admin.run("CREATE TABLE notes (n INT)");
        admin.run("INSERT INTO notes VALUES (1), (1), (2)");
        String take = "DELETE TOP (1) FROM notes WITH (READPAST) OUTPUT deleted.n";
        if (setup.server().isMySql()) {
            assertRefused(() -> admin.ids(take), "CREATE INDEX");
            admin.run("CREATE INDEX notes_n ON notes (n)");
        }
        assertThat(List.of(admin.ids(take), admin.ids(take), admin.ids(take), admin.ids(take)))
                .containsExactly(List.of(1), List.of(1), List.of(2), List.of());
    }

    @Test
    void aDeleteThatATriggerCancelsHandsNothingOut() throws SQLException {
        assumeTrue(on(Server.SQLITE));
        new Client(database.connectDirectly(), true)
                .run("CREATE TRIGGER keep BEFORE DELETE ON jobs WHEN old.id = 3 BEGIN SELECT RAISE(IGNORE); END");
        assertRefused(() -> admin.ids("DELETE FROM jobs WITH (READPAST) OUTPUT deleted.id"), "not deleted");
        assertThat(admin.ids("SELECT id FROM jobs ORDER BY id")).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void aDeadlockThatUndoesOnlyTheClaimIsNotTheApplicationsConcern() throws Exception {
        assumeTrue(setup.server().isMySql());
        createTable("slots", "id NUMBER(9) PRIMARY KEY, place NUMBER(9) UNIQUE, note NUMBER(9)");
        admin.run("INSERT INTO slots (id) VALUES (1), (2)");
        Client heavier = outsider();
        for (int id = 10; id < 30; id++) {
            heavier.run("INSERT INTO slots (id, place) VALUES (?, ?)", id, id + 90);
        }
        long waits = MySql.rowLockWaits(admin.connection);
        Client a = worker();
        Future<List<Integer>> claimed = inBackground(
                () -> a.ids("UPDATE TOP (1) slots WITH (READPAST) SET place = id * 100 OUTPUT inserted.id"));
        eventually(() -> MySql.rowLockWaits(admin.connection) > waits);
        heavier.run("UPDATE slots SET note = 1 WHERE id = 1");
        assertThat(claimed.get()).containsExactly(2);
    }
}
