package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.skiplocked.server.Server;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class ScenarioTest extends Contract {
    @Test
    void oracleScenarioRunsAsTyped() throws Exception {
        assumeFalse(setup.leased(), "a lease needs a key");
        Client a = worker();
        Client b = worker();
        a.run("CREATE TABLE chores ( id NUMBER(10) NOT NULL, title VARCHAR2(70), state CHAR(1), touched TIMESTAMP );");
        a.run("INSERT INTO chores (id, title) VALUES (1, 'Print labels');");
        a.run("INSERT INTO chores (id, title) VALUES (2, 'Send invoices');");
        a.run("COMMIT;");

        assertThat(a.rows("SELECT * FROM chores WHERE state IS NULL AND rownum = 1 FOR UPDATE SKIP LOCKED;"))
                .containsExactly("1|Print labels|null|null");
        a.run("UPDATE chores SET state = 'S', touched = SYSTIMESTAMP WHERE id = 1;");
        assertThat(b.ids("SELECT * FROM chores WHERE state IS NULL AND rownum = 1 FOR UPDATE SKIP LOCKED;"))
                .isEmpty();
        assertThat(b.ids("SELECT * FROM chores WHERE state IS NULL AND rownum <= 2 FOR UPDATE SKIP LOCKED;"))
                .containsExactly(2);
        Future<Integer> update =
                inBackground(() -> b.run("UPDATE chores SET state = 'S', touched = SYSTIMESTAMP WHERE id = 2;"));
        if (on(Server.SQLITE)) {
            a.commit();
        }
        assertThat(update.get()).isEqualTo(1);
        a.commit();
        b.commit();

        assertThat(admin.ids("SELECT id FROM chores WHERE state = 'S' AND touched IS NOT NULL ORDER BY id"))
                .containsExactly(1, 2);
    }

    @Test
    void nonStopScenarioRunsAsTyped() throws Exception {
        assumeFalse(on(Server.SQLITE), "B's delete would wait for A's");
        createTable("orders", "id NUMBER(9) PRIMARY KEY");
        admin.run("INSERT INTO orders VALUES (1), (2), (3)");
        String consume = "SELECT * FROM (DELETE FROM STREAM(orders) FOR SKIP CONFLICT ACCESS) AS orders;";
        Client a = stranger();
        ResultSet ofA = a.open(0, consume);
        ResultSet ofB = stranger().open(0, consume);
        assertThat(List.of(nextId(ofA), nextId(ofA), nextId(ofA))).containsExactly(1, 2, 3);

        Future<Integer> nextOfA = blockedInDriver(() -> nextId(ofA));
        Future<Integer> nextOfB = blockedInDriver(() -> nextId(ofB));
        assertThat(nextOfA.isDone() || nextOfB.isDone()).isFalse();
        new Client(database.connectDirectly(), true).run("INSERT INTO orders (id) VALUES (4)");
        eventually(() -> nextOfA.isDone() || nextOfB.isDone());
        ofA.getStatement().cancel();
        eventually(nextOfA::isDone);
        a.rollback();

        assertThat(List.of(nextOfB.get(), nextId(ofB), nextId(ofB), nextId(ofB)))
                .containsExactlyInAnyOrder(1, 2, 3, 4);
    }

    @Test
    void sqlServerScenarioRunsAsTyped() throws SQLException {
        Client app = new Client(
                database.connect("lease.install=true", "strategy=" + (setup.leased() ? "lease" : "auto")), true);
        app.run("DROP TABLE IF EXISTS dbo.WorkQueue;");
        app.run(
                "CREATE TABLE dbo.WorkQueue ( ItemId int NOT NULL PRIMARY KEY, Body nvarchar(40) NOT NULL, Stage char(1) NOT NULL"
                        + "  -- W waiting, B busy\n);");
        app.run(
                "INSERT dbo.WorkQueue (ItemId, Body, Stage) VALUES (1, N'one', 'W'), (2, N'två', 'W'), (3, N'three', 'B');");
        String head =
                "WITH Head AS (SELECT TOP (1) ItemId, Body, Stage FROM dbo.WorkQueue WHERE Stage = 'W' ORDER BY ItemId)\n";
        String delete = head + "DELETE FROM Head OUTPUT DELETED.ItemId, DELETED.Body, DELETED.Stage;";

        assertThat(app.rows(delete)).containsExactly("1|one|W");
        app.run("BEGIN TRANSACTION;");
        assertThat(app.rows(delete)).containsExactly("2|två|W");
        app.run("ROLLBACK TRANSACTION;");
        assertThat(app.rows(
                        head + "UPDATE Head SET Stage = 'B' OUTPUT INSERTED.ItemId, INSERTED.Body, INSERTED.Stage;"))
                .containsExactly("2|två|B");
        assertThat(app.rows("SELECT ItemId, Body, Stage FROM dbo.WorkQueue ORDER BY ItemId;"))
                .containsExactly("2|två|B", "3|three|B");
    }

    private static int nextId(ResultSet stream) throws SQLException {
        assertThat(stream.next()).isTrue();
        return stream.getInt(1);
    }
}
