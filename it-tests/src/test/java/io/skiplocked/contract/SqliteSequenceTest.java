package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** On SQLite, a block of sequence values may have to be reserved on the application's own connection. */
class SqliteSequenceTest extends SqliteFixture {
    @Test
    void aBlockThatWasRolledBackIsNotUsedAgain() throws SQLException {
        Client neighbour = worker();
        Client writer = writerThatHasDrawn();
        writer.connection.abort(Runnable::run);
        List<Integer> elsewhere = stranger().draw(10);
        assertThat(neighbour.draw(10)).doesNotContainAnyElementsOf(elsewhere);
    }

    @Test
    void aBlockThatWasCommittedIsShared() throws SQLException {
        writerThatHasDrawn().commit();
        assertThat(worker().draw(2)).containsExactly(2, 3);
    }

    @Test
    void connectionsOfADatabaseInMemoryDrawDifferentValues() throws Exception {
        String url = "jdbc:skiplocked:sqlite:file:/" + UUID.randomUUID() + "?vfs=memdb";
        try (Client a = new Client(DriverManager.getConnection(url), true);
                Client b = new Client(DriverManager.getConnection(url), true)) {
            a.run("CREATE SEQUENCE ids NOCACHE");
            Future<List<Integer>> others = inBackground(() -> b.draw(5000));
            List<Integer> values = a.draw(5000);
            values.addAll(others.get());
            assertThat(values).hasSize(10_000).doesNotHaveDuplicates();
        }
    }

    private Client writerThatHasDrawn() throws SQLException {
        admin.run("CREATE SEQUENCE ids");
        admin.run("CREATE TABLE items (id NUMBER(18))");
        Client writer = worker();
        writer.run("INSERT INTO items VALUES (0)");
        assertThat(writer.draw(1)).containsExactly(1);
        return writer;
    }
}
