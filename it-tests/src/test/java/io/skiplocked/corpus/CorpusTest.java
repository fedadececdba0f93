package io.skiplocked.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.server.Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Statement shapes of real applications, over one schema. The expected values are model-labelled:
 * worked out from the sources' manuals, and never run on Oracle, SQL Server or NonStop.
 */
class CorpusTest extends Fixture {
    static Stream<Arguments> cases() throws IOException {
        List<Arguments> all = new ArrayList<>();
        for (Server server : Server.chosen(
                Server.MYSQL57, Server.MYSQL84, Server.MARIADB102, Server.MARIADB1011, Server.POSTGRES, Server.H2)) {
            for (String line : resource("cases.jsonl").split("\n")) {
                JsonNode shape = new ObjectMapper().readTree(line);
                all.add(Arguments.of(server, shape.get("id").asText(), shape));
            }
        }
        return all.stream();
    }

    @ParameterizedTest(name = "{0} {1}", allowZeroInvocations = true)
    @MethodSource("cases")
    void aStatementGivesWhatItsSourceWould(Server server, String id, JsonNode shape) throws Exception {
        open(server.newDatabase());
        Client direct = new Client(database.connectDirectly(), true);
        for (String statement : resource("schema.sql")
                .replace("TIMESTAMP", server.isMySql() ? "DATETIME(6)" : "TIMESTAMP")
                .strip()
                .split(";")) {
            direct.run(statement);
        }
        String dialect = shape.get("dialect").asText();
        Client app = worker("source=" + (dialect.matches("standard|db2") ? "target" : dialect));
        for (JsonNode statement : shape.path("setup")) {
            app.run(statement.asText());
            app.commit();
        }
        lock(shape.get("locked"));
        try {
            switch (shape.get("kind").asText()) {
                case "refuse" -> assertRefused(() -> run(app, shape), "skiplocked");
                case "beyond" -> runOrBeRefused(app, shape);
                default -> run(app, shape);
            }
        } catch (SQLException | AssertionError e) {
            throw new AssertionError(server + " " + id + ": " + e.getMessage(), e);
        }
    }

    private void lock(JsonNode locked) throws SQLException {
        Client outsider = outsider();
        for (Map.Entry<String, JsonNode> table : locked.properties()) {
            for (JsonNode key : table.getValue()) {
                assertThat(
                                key.isInt()
                                        ? outsider.rows(
                                                "SELECT 1 FROM " + table.getKey() + " WHERE id = ? FOR UPDATE",
                                                key.asInt())
                                        : outsider.rows(
                                                "SELECT 1 FROM outbox WHERE region = ? AND msg_id = ? FOR UPDATE",
                                                (Object[]) key.asText().split("/")))
                        .hasSize(1);
            }
        }
    }

    private static void runOrBeRefused(Client app, JsonNode shape) throws SQLException {
        List<List<String>> before = contents(app);
        try {
            run(app, shape);
        } catch (SQLException e) {
            assertThat(e.getMessage()).startsWith("skiplocked: ");
            assertThat(e.getSQLState()).startsWith("42");
            assertThat(contents(app)).isEqualTo(before);
        }
    }

    private static List<List<String>> contents(Client app) throws SQLException {
        return List.of(
                app.rows("SELECT * FROM jobs"), app.rows("SELECT * FROM outbox"), app.rows("SELECT * FROM job_deps"));
    }

    private static void run(Client app, JsonNode shape) throws SQLException {
        String sql = shape.get("sql").asText();
        try (PreparedStatement statement =
                shape.has("outParams") ? app.connection.prepareCall(sql) : app.connection.prepareStatement(sql)) {
            int marker = 0;
            for (JsonNode value : shape.get("params")) {
                statement.setObject(++marker, value.isInt() ? (Object) value.asInt() : value.textValue());
            }
            if (shape.has("outParams")) {
                ((CallableStatement) statement).registerOutParameter(marker + 1, Types.INTEGER);
            }
            statement.setMaxRows(shape.path("maxRows").asInt());
            if (statement.execute()) {
                compare(
                        read(statement.getResultSet(), shape),
                        shape.path("expect"),
                        shape.path("ordered").asBoolean());
            } else if (shape.has("outParams")) {
                assertThat(((CallableStatement) statement).getInt(marker + 1))
                        .isEqualTo(shape.get("outParams").get(0).asInt());
            } else {
                assertThat(statement.getUpdateCount())
                        .isEqualTo(shape.get("updateCount").asInt());
            }
        }
        if (shape.has("after")) {
            compare(
                    app.rows(shape.get("after").get("sql").asText()),
                    shape.get("after").get("expect"),
                    true);
        }
    }

    private static List<String> read(ResultSet rows, JsonNode shape) throws SQLException {
        List<String> values = new ArrayList<>();
        JsonNode column = shape.path("column");
        while (values.size() < shape.path("fetch").asInt(Integer.MAX_VALUE) && rows.next()) {
            values.add(column.isTextual() ? rows.getString(column.asText()) : rows.getString(column.asInt(1)));
        }
        return values;
    }

    private static void compare(List<String> actual, JsonNode expected, boolean ordered) {
        String[] values = expected.valueStream().map(JsonNode::asText).toArray(String[]::new);
        if (ordered) {
            assertThat(actual).containsExactly(values);
        } else {
            assertThat(actual).containsExactlyInAnyOrder(values);
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream stream = CorpusTest.class.getResourceAsStream(name)) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
