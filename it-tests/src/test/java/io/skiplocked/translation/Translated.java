package io.skiplocked.translation;

import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.server.Server;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests of ordinary statements. They run on every target that has a class of its own. */
@ParameterizedClass(name = "{0}", allowZeroInvocations = true)
@MethodSource("io.skiplocked.translation.Translated#servers")
abstract class Translated extends Fixture {
    @Parameter
    Server server;

    /** An Oracle application, in auto-commit. */
    Client app;

    static List<Server> servers() {
        return Server.chosen().stream()
                .filter(server -> server != Server.HSQLDB)
                .toList();
    }

    @BeforeEach
    final void openDatabase() throws SQLException {
        open(server.newDatabase());
        app = new Client(database.connect("source=oracle"), true);
    }

    static void createSamples(Client client) throws SQLException {
        client.run(
                "CREATE TABLE samples (n NUMBER(9), price NUMBER(5,2), loose NUMBER, word VARCHAR2(9), absent VARCHAR2(9), t TIMESTAMP, d DATE)");
        client.run(
                "INSERT INTO samples VALUES (7, 0.5, 3, 'Hello', NULL, ?, ?)",
                Timestamp.valueOf("2020-01-31 10:20:30.25"),
                Timestamp.valueOf("2020-02-29 00:00:00"));
    }
}
