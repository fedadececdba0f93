package io.skiplocked.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.contract.Client;
import io.skiplocked.database.Queries;
import io.skiplocked.server.Server;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SequenceTest extends Translated {
    @Test
    void aSequenceCountsAsDeclaredAndOnceForEachRow() throws SQLException {
        app.run(
                "CREATE SEQUENCE Ids START WITH 100 INCREMENT BY 50 MAXVALUE 9999999999999999999999999999 NOCYCLE NOORDER");
        app.run("CREATE TABLE items (id NUMBER(18) PRIMARY KEY, twin NUMBER(18))");
        assertThat(app.ids("select ids.nextval from dual")).containsExactly(100);
        app.run("INSERT INTO items VALUES (IDS.NEXTVAL, ids.NEXTVAL)");
        app.run("INSERT INTO items VALUES (1, ids.CURRVAL)");
        assertThat(app.rows("SELECT * FROM items ORDER BY id")).containsExactly("1|150", "150|150");
        app.run("UPDATE items SET twin = ids.NEXTVAL");
        assertThat(app.ids("SELECT twin FROM items ORDER BY twin")).containsExactly(200, 250);
        assertThat(new Client(database.connect("source=sqlserver"), true)
                        .ids("SELECT NEXT VALUE FOR dbo.ids")
                        .get(0))
                .isGreaterThan(250);
        app.run("DROP SEQUENCE ids");
        failure(() -> app.ids("SELECT ids.NEXTVAL FROM dual"));
    }

    @Test
    void generatedKeysAreTheSequencesValues() throws SQLException {
        app.run("CREATE SEQUENCE ids START WITH 7");
        app.run("CREATE TABLE items (id NUMBER(18) PRIMARY KEY, n NUMBER(9))");
        PreparedStatement insert = app.connection.prepareStatement(
                "INSERT INTO items (n, id) VALUES (?, ids.NEXTVAL)", new String[] {"ID"});
        insert.setInt(1, 0);
        insert.executeUpdate();
        assertThat(Queries.all(insert.getGeneratedKeys(), row -> row.getInt(1))).containsExactly(7);
        insert.addBatch();
        insert.addBatch();
        insert.executeBatch();
        assertThat(Queries.all(insert.getGeneratedKeys(), row -> row.getInt(1))).containsExactly(8, 9);
    }

    @Test
    void valuesNeverRepeatAcrossProcessesOrRollbacksAndHoldNobodyUp() throws Exception {
        app.run("CREATE SEQUENCE ids CACHE 3");
        app.run("CREATE TABLE items (id NUMBER(18))");
        Client writer = stranger();
        writer.run("INSERT INTO items VALUES (0)");
        List<Integer> values = new ArrayList<>(writer.draw(50));
        if (server == Server.SQLITE) {
            writer.rollback();
        }
        List<Future<List<Integer>>> others = new ArrayList<>();
        for (Client other : List.of(stranger(), stranger(), worker(), worker())) {
            others.add(inBackground(() -> other.draw(50)));
        }
        for (Future<List<Integer>> other : others) {
            values.addAll(other.get());
        }
        assertThat(values).hasSize(250).doesNotHaveDuplicates();
    }

    @Test
    void aBusySequenceLeavesNoGapsInOneProcess() throws SQLException {
        app.run("CREATE SEQUENCE ids CACHE 2");
        List<Integer> values = app.draw(500);
        assertThat(values).isEqualTo(IntStream.rangeClosed(1, 500).boxed().toList());
        assertThat(stranger().draw(50)).doesNotContainAnyElementsOf(values);
    }
}
