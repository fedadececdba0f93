package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.skiplocked.database.Queries;
import io.skiplocked.server.TestDatabase;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class JdbcTest extends Contract {
    @Test
    void everyKindOfStatementClaimsThroughExecute() throws SQLException {
        createJobs(3);
        Statement plain = stranger().connection.createStatement();
        PreparedStatement prepared = stranger().connection.prepareStatement(Client.CLAIM);
        CallableStatement callable = stranger().connection.prepareCall(Client.CLAIM);
        int expected = 1;
        for (Statement statement : List.of(plain, prepared, callable)) {
            statement.setFetchSize(128);
            statement.setMaxRows(1);
            assertThat(statement == plain ? plain.execute(Client.CLAIM) : ((PreparedStatement) statement).execute())
                    .isTrue();
            assertThat(statement.getUpdateCount()).isEqualTo(-1);
            ResultSet rows = statement.getResultSet();
            assertThat(rows.getStatement()).isSameAs(statement);
            assertThat(rows.next()).isTrue();
            assertThat(rows.getInt(1)).isEqualTo(expected++);
            assertThat(statement.getMoreResults()).isFalse();
            assertThat(rows.isClosed()).isTrue();
            assertThat(statement.getResultSet()).isNull();
        }
    }

    @Test
    void noPathLeadsToTheRealConnectionButUnwrap() throws SQLException {
        createJobs(1);
        Connection connection = admin.connection;
        Statement statement = connection.createStatement();
        assertThat(statement.getConnection()).isSameAs(connection);
        assertThat(statement.executeQuery("SELECT id FROM jobs").getStatement()).isSameAs(statement);
        assertThat(connection.getMetaData().getConnection()).isSameAs(connection);
        Statement ofMetaData =
                connection.getMetaData().getTables(null, null, "%", null).getStatement();
        assertThat(ofMetaData == null || ofMetaData.getConnection() == connection)
                .isTrue();
        assertThat(connection.getMetaData().getURL()).doesNotContain("jdbc:skiplocked", "skiplocked.");
        Class<? extends Connection> real = database.connectDirectly().getClass();
        assertThat(connection.unwrap(Connection.class)).isSameAs(connection);
        assertThat(connection.isWrapperFor(real)).isTrue();
        assertThat(connection.unwrap(real)).isInstanceOf(real);
    }

    @Test
    void markersKeepTheApplicationsNumbering() throws SQLException {
        createJobs(9);
        PreparedStatement claim = worker().prepare(
                        "SELECT id + ? FROM jobs WHERE ROWNUM <= ? AND weight > ? ORDER BY id * ? FOR UPDATE SKIP LOCKED");
        assertThat(claim.getParameterMetaData().getParameterCount()).isEqualTo(4);
        claim.setInt(1, 100);
        claim.setString(2, "2");
        claim.setLong(3, 4);
        assertThat(failure(claim::executeQuery).getMessage()).contains("parameter 4");
        claim.setInt(4, -1);
        claim.setFetchSize(1);
        ResultSet rows = claim.executeQuery();
        claim.setInt(1, 0);
        assertThat(Queries.all(rows, row -> row.getInt(1))).containsExactly(106, 105);
    }

    @Test
    void closeOnCompletionClosesAClaimsStatement() throws SQLException {
        createJobs(1);
        PreparedStatement claim = worker().prepare(Client.CLAIM);
        claim.closeOnCompletion();
        claim.executeQuery().close();
        assertThat(claim.isClosed()).isTrue();
    }

    @Test
    void aBatchOfTextsIsTranslatedAndMayCommit() throws SQLException {
        createJobs(2);
        Client a = worker();
        a.claim(0);
        Statement batch = a.connection.createStatement();
        batch.addBatch("UPDATE JOBS SET state = 'D' WHERE id = 1");
        batch.addBatch("COMMIT");
        assertThat(batch.executeBatch()).containsExactly(1, 0);
        assertThat(stranger().claim(0)).containsExactly(2);
    }

    @Test
    void aRefusalDoesNotCostAPoolItsConnection() throws SQLException {
        createJobs(1);
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(TestDatabase.throughDriver(database.url));
            pool.setMaximumPoolSize(1);
            pool.setAutoCommit(false);
            try (Client a = new Client(pool.getConnection(), false)) {
                assertRefused(() -> a.ids("SELECT DISTINCT state FROM jobs FOR UPDATE SKIP LOCKED"), "DISTINCT");
                assertThat(a.claim(1)).containsExactly(1);
            }
            assertThat(stranger().claim(1)).containsExactly(1);
        }
    }

    @Test
    void noThreadIsLeftWhenTheLastConnectionCloses() throws Exception {
        createJobs(1);
        try (Client a = worker("source=target")) {
            assertThat(a.claim(1)).containsExactly(1);
        }
        Connection real = database.connectDirectly();
        Connection broken = DriverManager.getConnection(TestDatabase.throughDriver(database.url));
        broken.unwrap(real.getClass()).close();
        assertThat(broken.isClosed()).isTrue();
        admin.close();
        eventually(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("skiplocked")));
    }
}
