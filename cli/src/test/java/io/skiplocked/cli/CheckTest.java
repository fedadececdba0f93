package io.skiplocked.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.database.Queries;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckTest {
    @TempDir
    Path folder;

    private final StringWriter output = new StringWriter();

    @Test
    void aScriptIsReadAsPeopleSaveIt() throws IOException {
        String script = """
                -- a comment; with a semicolon
                SELECT 1 FROM jobs WHERE id = 1;

                SELECT NVL(a, 'x;y')
                  FROM jobs
                /
                SELECT id FROM jobs WHERE ROWNUM = 1 FOR UPDATE SKIP LOCKED
                GO
                BEGIN
                  work(); rest();
                END;
                /
                """;
        Files.writeString(folder.resolve("queue.sql"), "\uFEFF" + script.replace("\n", "\r\n"));
        assertThat(run("check", folder.toString())).isEqualTo(1);
        assertThat(output.toString())
                .contains(
                        "queue.sql:2: unchanged",
                        ":4: translated",
                        ":7: claim",
                        "starve",
                        ":9: refused",
                        "PL/SQL",
                        "1 unchanged, 1 translated, 1 claim, 1 refused");
    }

    @Test
    void aMappersDynamicSqlIsPutTogether() throws IOException {
        Files.writeString(folder.resolve("Jobs.xml"), """
                <?xml version="1.0"?>
                <!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mybatis-3-mapper.dtd">
                <mapper namespace="Jobs">
                  <sql id="columns">id, body</sql>
                  <select id="claim">SELECT <include refid="columns"/> FROM jobs
                    <where><if test="q">AND queue IN <foreach open="(" close=")">#{q}</foreach></if> AND due &lt; SYSDATE</where>
                    FOR UPDATE SKIP LOCKED</select>
                  <update id="finish">UPDATE jobs <set><if test="s">state = #{s},</if></set> WHERE id = #{id}</update>
                </mapper>
                """);
        assertThat(run("check", "--json", folder.toString())).isZero();
        assertThat(output.toString().replaceAll("\\s", ""))
                .contains(
                        "\"line\":5,\"notes\":[],\"verdict\":\"claim\"",
                        "\"line\":8,\"notes\":[],\"verdict\":\"unchanged\"");
    }

    @Test
    void aMapperMayIncludeAnothersFragmentAndACutStatementIsNotUnchanged() throws IOException {
        Files.writeString(folder.resolve("A.xml"), """
                <mapper namespace="app.A"><sql id="tail"/>
                <update id="drop">DROP TABLE jobs <include refid="app.B.tail"/></update></mapper>
                """);
        Files.writeString(folder.resolve("B.xml"), "<mapper namespace='app.B'><sql id='tail'>PURGE</sql></mapper>");
        assertThat(run("check", folder.toString())).isZero();
        assertThat(output.toString()).contains("A.xml:2: translated");
    }

    @Test
    void explainShowsTheStatementsAndAMissingIndex() throws SQLException {
        String url = "jdbc:sqlite:" + folder.resolve("app.db");
        try (Connection connection = DriverManager.getConnection(url)) {
            Queries.run(connection, "CREATE TABLE jobs (id INTEGER PRIMARY KEY, state TEXT, due INT NOT NULL)");
        }
        String claim = "SELECT id FROM jobs WHERE state = 'R' ORDER BY due FOR UPDATE SKIP LOCKED";
        assertThat(run("explain", claim) + run("explain", "--url", url, claim)).isZero();
        assertThat(output.toString())
                .contains(
                        "advisory",
                        "GET_LOCK",
                        "MAX_EXECUTION_TIME",
                        "RELEASE_LOCK",
                        "CREATE INDEX jobs_claims ON jobs (state, due);");
    }

    @Test
    void aUsersMistakeGetsOneLine() {
        assertThat(run("check", folder.resolve("missing.sql").toString()) + run("demo", "--url", "jdbc:nothing:secret"))
                .isEqualTo(2);
        assertThat(output.toString().lines())
                .hasSize(2)
                .allMatch(line -> line.startsWith("skiplocked: "))
                .noneMatch(line -> line.contains("secret"));
    }

    private int run(String... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(output, true))
                .setErr(new PrintWriter(output, true))
                .execute(arguments);
    }
}
