package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.sqlite.SQLiteConnection;
import org.sqlite.jdbc4.JDBC4DatabaseMetaData;
import org.sqlite.jdbc4.JDBC4ResultSet;

/** A result that the application leaves open pins a snapshot of SQLite. No claim may read from it. */
class PinnedSnapshotTest extends SqliteFixture {
    private static final String ALL = "SELECT id FROM jobs";

    interface Habit {
        void leaveOpen(Connection connection) throws SQLException;
    }

    static Stream<Named<Habit>> habits() {
        return Stream.of(
                Named.of("a query", on -> on.createStatement().executeQuery(ALL)),
                Named.of("a prepared query", on -> on.prepareStatement(ALL).executeQuery()),
                Named.of(
                        "a result that is never asked for",
                        on -> on.prepareStatement(ALL).execute()),
                Named.of(
                        "a query that the driver runs",
                        on -> on.createStatement().executeQuery(ALL + "; SELECT 1")),
                Named.of("a translated query", on -> on.createStatement().executeQuery(ALL + " WHERE ROWNUM <= 2")),
                Named.of("metadata", on -> on.getMetaData().getTables(null, null, "%", null)),
                Named.of(
                        "the real connection",
                        on -> on.unwrap(SQLiteConnection.class)
                                .createStatement()
                                .executeQuery(ALL)),
                Named.of(
                        "the real metadata",
                        on -> on.getMetaData()
                                .unwrap(JDBC4DatabaseMetaData.class)
                                .getTables(null, null, "%", null)),
                Named.of(
                        "the statement of a real result",
                        on -> reachThrough(on.createStatement().executeQuery(ALL))),
                Named.of("the statement of a real claimed row", on -> {
                    reachThrough(on.createStatement().executeQuery(ALL + " FOR UPDATE SKIP LOCKED"));
                    on.rollback();
                }),
                Named.of("a query before an empty batch", on -> {
                    on.setAutoCommit(true);
                    PreparedStatement query = on.prepareStatement(ALL);
                    query.executeQuery();
                    query.executeBatch();
                }),
                Named.of("a statement that goes on to claim", on -> {
                    Statement statement = on.createStatement();
                    statement.executeQuery(ALL);
                    statement
                            .executeQuery(ALL + " WHERE id = 0 FOR UPDATE SKIP LOCKED")
                            .close();
                }),
                Named.of("a query whose generated keys are closed", on -> {
                    Statement statement = on.createStatement();
                    statement.executeQuery(ALL);
                    statement.getGeneratedKeys().close();
                }));
    }

    private static void reachThrough(ResultSet result) throws SQLException {
        try (result) {
            result.next();
            result.unwrap(JDBC4ResultSet.class)
                    .getStatement()
                    .getConnection()
                    .createStatement()
                    .executeQuery(ALL);
        }
    }

    @BeforeEach
    void createThreeJobs() throws SQLException {
        createJobs(3);
    }

    @ParameterizedTest
    @MethodSource("habits")
    void aClaimSeesWhatWasCommittedSince(Habit habit) throws SQLException {
        Client a = worker();
        habit.leaveOpen(a.connection);
        Client b = stranger();
        b.finish(b.claim(1).get(0));
        b.commit();
        addJobs(4, 4);
        assertThat(a.claim(0)).containsExactly(2, 3, 4);
    }
}
