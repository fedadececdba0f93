package io.skiplocked.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.server.Programs;
import io.skiplocked.server.Server;
import io.skiplocked.server.TestDatabase;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the built jars in JVMs of their own. */
class JarsTest extends Fixture {
    private static final Path ROOT = Path.of(System.getProperty("skiplocked.root"));
    private static final Path DRIVERS = ROOT.resolve("it-tests/target/drivers");
    private static final String APPLICATION = """
            import java.sql.*;

            class Application {
                public static void main(String[] url) throws SQLException {
                    try (Connection a = DriverManager.getConnection(url[0]);
                            Connection b = DriverManager.getConnection(url[0])) {
                        for (Connection worker : new Connection[] {a, b}) {
                            worker.setAutoCommit(false);
                            PreparedStatement claim = worker.prepareStatement(
                                    "SELECT id FROM jobs WHERE NVL(state, 'R') = ? ORDER BY id FOR UPDATE SKIP LOCKED");
                            claim.setString(1, "R");
                            claim.setMaxRows(1);
                            ResultSet job = claim.executeQuery();
                            job.next();
                            System.out.println("took " + job.getInt("ID"));
                        }
                        ResultSet same = b.createStatement().executeQuery(
                                "UPDATE jobs WITH (READPAST) SET state = 'R' OUTPUT inserted.id");
                        while (same.next()) {
                            System.out.println("marked " + same.getInt(1));
                        }
                        b.commit();
                        a.commit();
                    }
                }
            }
            """;

    @Test
    void theDemoNeedsNoServer() throws Exception {
        assertThat(skiplocked("demo")).contains("12 of 12 jobs ran exactly once");
    }

    @Test
    void theDemoRunsOnMySql57AndLeavesNothing() throws Exception {
        openMySql57();
        assertThat(skiplocked("demo", "--url", database.url)).contains("12 of 12 jobs ran exactly once");
        assertThat(admin.rows("SHOW TABLES")).isEmpty();
    }

    @Test
    void aLeaseIsInstalledShownReleasedAndRemoved() throws Exception {
        openMySql57();
        createJobs(2);
        assertThat(lease("install", "--print", "jobs")).contains("ALTER TABLE", "skiplocked_leases");
        assertThat(lease("status")).contains("not installed");
        lease("install", "jobs");
        Client a = worker("worker=mailer");
        assertThat(a.claim(2)).containsExactly(1, 2);
        assertThat(lease("status")).contains("mailer", "jobs: 1, 2");
        assertThat(lease("status", "--json")).contains("\"mailer\"");
        assertThat(lease("release", "--worker", "mailer")).contains("Released 2");
        assertThat(failure(a::commit).getSQLState()).isEqualTo("40001");
        lease("uninstall", "jobs");
        assertThat(admin.rows("SHOW TABLES")).containsExactly("jobs");
        assertThat(outsider().rows("SELECT * FROM jobs")).containsExactly("1|R|1|0", "2|R|2|0");
    }

    @Test
    void checkJudgesTheServerAndItsTablesAndRunsNothing(@TempDir Path folder) throws Exception {
        openMySql57();
        Client direct = new Client(database.connectDirectly(), true);
        direct.run("CREATE TABLE notes (state CHAR(1) COLLATE utf8mb4_general_ci)");
        direct.run("INSERT INTO notes VALUES ('R')");
        Path file = Files.writeString(
                folder.resolve("app.sql"),
                "DELETE FROM notes; SELECT * FROM notes WHERE state = 'R' FOR UPDATE SKIP LOCKED");
        assertThat(skiplocked("check", "--url", database.url, file.toString()))
                .contains(
                        "Server: MySQL 5.7",
                        "no binary log",
                        "one server's locks suffice",
                        "has no key",
                        "_bin collation");
        assertThat(direct.rows("SELECT * FROM notes")).containsExactly("R");
    }

    @ParameterizedTest
    @CsvSource({"mysql-connector-java, mysql", "mysql-connector-j, mysql", "mariadb-java-client, mariadb"})
    void theDropInJarNeedsOnlyARealDriver(String driver, String scheme, @TempDir Path folder) throws Exception {
        openMySql57();
        createJobs(4);
        Path source = Files.writeString(folder.resolve("Application.java"), APPLICATION);
        String classPath =
                ROOT.resolve("driver/target/skiplocked-driver-" + System.getProperty("skiplocked.version") + ".jar")
                        + File.pathSeparator
                        + DRIVERS.resolve(driver + ".jar");
        String url = TestDatabase.throughDriver(database.url.replace("jdbc:mysql", "jdbc:" + scheme));
        outsider().lock(1);
        for (String settings : List.of("", "&useServerPrepStmts=true&useAffectedRows=true")) {
            assertThat(java("-Dmariadb.logging.disable=true", "-cp", classPath, source.toString(), url + settings)
                            .lines())
                    .containsExactly("took 2", "took 3", "marked 3", "marked 4");
        }
    }

    private void openMySql57() throws SQLException {
        assumeFalse(Server.chosen(Server.MYSQL57).isEmpty());
        open(Server.MYSQL57.newDatabase());
    }

    private String lease(String... arguments) throws Exception {
        return skiplocked(Stream.of(new String[] {"lease"}, arguments, new String[] {"--url", database.url})
                .flatMap(Stream::of)
                .toArray(String[]::new));
    }

    private static String skiplocked(String... arguments) throws Exception {
        List<String> command =
                Programs.java("-jar", ROOT.resolve("cli/target/skiplocked.jar").toString());
        command.addAll(List.of(arguments));
        return Programs.run(command, Map.of());
    }

    private static String java(String... arguments) throws Exception {
        return Programs.run(Programs.java(arguments), Map.of());
    }
}
