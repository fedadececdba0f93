package io.skiplocked.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.source.Sources;
import io.skiplocked.sql.target.MySqlTarget;
import io.skiplocked.sql.target.PostgresTarget;
import io.skiplocked.sql.target.SqliteTarget;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Quoting;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Parser;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
    private static final Target MYSQL = new MySqlTarget(false, 50720, "", false);
    private static final ColumnInfo ID = new ColumnInfo("id", ValueType.INTEGER, "int", Set.of());
    private static final TableInfo JOBS = new TableInfo(
            "app",
            "jobs",
            List.of(
                    ID,
                    new ColumnInfo("n", ValueType.INTEGER, "int", Set.of(ColumnInfo.Trait.NULLABLE)),
                    new ColumnInfo("body", ValueType.TEXT, "text", Set.of()),
                    new ColumnInfo("absent", ValueType.TEXT, "text", Set.of()),
                    new ColumnInfo("due", ValueType.TIME, "datetime", Set.of())),
            List.of(new IndexInfo("PRIMARY", List.of(ID), true)),
            Set.of());
    private static final List<String> SAMPLES = List.of(
            "SELECT id, NVL(n, ?) FROM jobs j WHERE due < SYSDATE - ? / 24 AND ROWNUM <= ? ORDER BY n DESC FOR UPDATE OF j.n SKIP LOCKED",
            "SELECT * FROM (SELECT id FROM jobs WHERE body LIKE ? || '%' ORDER BY 1) WHERE ROWNUM < 3 FOR UPDATE WAIT 2",
            "WITH h AS (SELECT TOP (?) * FROM dbo.[jobs] WITH (READPAST, UPDLOCK) ORDER BY id) UPDATE h SET n += 1 OUTPUT deleted.n, inserted.*",
            "SELECT [FIRST 2] * FROM (UPDATE STREAM(jobs) SET n = 1 FOR SKIP CONFLICT ACCESS RETURN old.n, new.n) AS t (a, b)",
            "DELETE FROM jobs USING (SELECT id FROM jobs LIMIT 1 FOR UPDATE SKIP LOCKED) h WHERE h.id = jobs.id RETURNING jobs.*",
            "MERGE INTO jobs j USING (SELECT ? id FROM dual) s ON (j.id = s.id) WHEN MATCHED THEN UPDATE SET n = 1 WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)",
            "BEGIN INSERT INTO jobs (id, due) VALUES (ids.NEXTVAL, TO_DATE(?, 'YYYY-MM-DD')) RETURNING id INTO ?; END;",
            "CREATE TABLE t (id NUMBER(9) GENERATED ALWAYS AS IDENTITY, d DATE DEFAULT SYSDATE NOT NULL REFERENCES jobs ON DELETE CASCADE)",
            "ALTER TABLE jobs MODIFY (body VARCHAR2(9) DEFAULT 'x' NOT NULL)",
            "SELECT id FROM jobs FETCH FIRST 1 ROWS ONLY FOR READ ONLY WITH RS USE AND KEEP UPDATE LOCKS SKIP LOCKED DATA");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select  id /* keep me */ from jobs where n = ? order by id;",
                "UPDATE jobs SET n = n + ? WHERE id = ?",
                "SELECT 'FOR UPDATE SKIP LOCKED', 'SYSDATE' FROM jobs -- ROWNUM",
                "SELECT id FROM jobs WHERE id = 1 FOR UPDATE",
                "SELECT `id` FROM jobs WHERE body = 'it\\'s' OR body = \"\" LIMIT 1",
                "SELECT id FROM jobs WHERE due > due - INTERVAL '5' MINUTE",
                "SELECT nobody can parse (SELECT this",
                "{call work(?)}",
                "SHOW TABLES"
            })
    void aStatementThatMeansTheSameGoesByteForByte(String sql) throws SQLException {
        assertThat(plan(sql).direct.sql.text).isEqualTo(sql);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            SELECT id FROM JOBS WHERE ROWNUM <= 2 => SELECT id FROM `jobs` LIMIT 2
            TRUNCATE TABLE jobs DROP STORAGE => TRUNCATE TABLE jobs
            SELECT id FROM jobs ORDER BY n, id => SELECT id FROM jobs ORDER BY n IS NULL, n, id
            DELETE jobs WHERE body = 'a\\b' => DELETE FROM jobs WHERE body = 'a\\\\b'
            UPDATE jobs SET n = 1, id = n => UPDATE jobs SET id = n, n = 1
            SELECT NVL(absent, 'x') a FROM jobs => SELECT COALESCE(`absent`, 'x') a FROM `jobs`
            SELECT TOP 3 [id] FROM dbo.jobs WITH (NOLOCK) => SELECT `id` FROM jobs LIMIT 3
            CREATE TABLE t (a NUMBER(9) NULL, b NUMBER(9) NULL, PRIMARY KEY (a)) => CREATE TABLE t (a INTEGER, b INTEGER NULL, PRIMARY KEY (a))
            CREATE TABLE t (id NUMBER(10), d DATE DEFAULT SYSDATE) => CREATE TABLE t (id BIGINT, d DATETIME(0) DEFAULT CURRENT_TIMESTAMP(0))
            """)
    void aRuleChangesOnlyWhatItMust(String source, String target) throws SQLException {
        assertThat(plan(source).direct.sql.text).isEqualTo(target);
    }

    @Test
    void quotedTextIsNeverReadAsSqlAndKeepsItsValue() throws SQLException {
        List<String> pieces = List.of(
                "'",
                "\"",
                "`",
                "\\",
                "?",
                ":1",
                "--",
                "/*",
                "*/",
                "\n\n\n",
                ";",
                "~27",
                "{0}",
                "$1",
                "ü",
                " SKIP LOCKED ",
                "ROWNUM",
                "[");
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            String value = random.ints(1 + random.nextInt(6), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            Sql sql = plan("SELECT NVL(body, '" + value.replace("'", "''")
                            + "') AS v, ? FROM jobs WHERE id = ? /* ? */")
                    .direct
                    .sql;
            Tokens sent = Lexer.scan(sql.text, MYSQL.quoting());
            assertThat(sent).anyMatch(token -> token.kind == Token.Kind.STRING && token.value.equals(value));
            assertThat(sent.count(Token.Kind.MARKER)).isEqualTo(2);
        }
    }

    @Test
    @Timeout(60)
    void aMangledStatementIsPlannedOrRefusedAndNeverLosesItsClaim() {
        Random random = new Random(2);
        List<String> crashes = new ArrayList<>();
        for (int i = 0; i < 6000; i++) {
            List<String> words =
                    new ArrayList<>(List.of(SAMPLES.get(i % SAMPLES.size()).split("(?<=[ (,])|(?=[),])")));
            for (int edits = i / SAMPLES.size() % 4; edits > 0; edits--) {
                String word = random.nextBoolean()
                        ? words.remove(random.nextInt(words.size()))
                        : words.get(random.nextInt(words.size()));
                words.add(random.nextInt(words.size()), random.nextBoolean() ? word + " " : "");
            }
            String sql = String.join("", words);
            try {
                Plan plan = plan(sql);
                if (Sources.claimWords(Lexer.scan(sql, Quoting.STANDARD)) != null
                        && plan.steps.stream().noneMatch(ClaimStatements.class::isInstance)) {
                    crashes.add("lost its claim: " + sql);
                }
            } catch (SQLException e) {
                assertThat(i).as("a sample itself: %s", e).isGreaterThanOrEqualTo(SAMPLES.size());
            } catch (RuntimeException e) {
                crashes.add(e + ": " + sql);
            }
        }
        assertThat(crashes).isEmpty();
    }

    @Test
    @Timeout(30)
    void inputPastALimitIsRefusedQuickly() {
        Map<String, String> limits = Map.of(
                "SELECT " + "NVL(".repeat(500) + "n" + ", 0)".repeat(500) + " FROM jobs", "levels of parentheses",
                "SELECT " + "SUBSTR(".repeat(50) + "body" + ", n)".repeat(50) + " FROM jobs", "too many operations",
                "SELECT SYSDATE FROM jobs WHERE id IN (" + "1,".repeat(Parser.MAX_TOKENS) + "1)", "tokens",
                "SELECT " + "1,".repeat(Lexer.MAX_TOKENS), "tokens",
                "SELECT SYSDATE FROM jobs WHERE " + "id = 1 OR ".repeat(7_000) + "1 = 1", "too many operations",
                "SELECT " + "(CASE WHEN (".repeat(15) + " FROM jobs FOR UPDATE SKIP LOCKED", "skiplocked");
        limits.forEach((sql, message) -> assertThatThrownBy(() -> plan(sql))
                .isInstanceOf(SQLSyntaxErrorException.class)
                .hasMessageContaining(message));
    }

    @Test
    void wordsInOneClauseDoNotDecideWhatAnotherMeans() throws SQLException {
        Plan counting =
                plan("SELECT id FROM jobs j WHERE (SELECT COUNT(*) FROM jobs d WHERE d.n = j.id) = 0 SKIP LOCKED DATA");
        assertThat(((ClaimStatements) counting.steps.get(0)).claim.locking.strength)
                .isEqualTo(Locking.Strength.EXCLUSIVE);
        assertThat(plan("BEGIN TRANSACTION ISOLATION LEVEL SERIALIZABLE").steps.stream()
                        .flatMap(step -> step.describe().stream()))
                .anyMatch(sent -> sent.contains("SERIALIZABLE"));
        assertThat(plan("SELECT SYSDATE + INTERVAL days_per_month DAY FROM jobs").direct.sql.text)
                .doesNotContain(" MONTH)");
        assertThat(
                        plan("MERGE INTO jobs j USING (SELECT 1 id FROM dual) s ON (j.id = s.id) WHEN MATCHED THEN UPDATE SET body = 'NOT MATCHED'")
                                .steps)
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n = 1 | true
            id IN (SELECT id FROM jobs WHERE n = 1 ORDER BY id LIMIT 20) | false
            id IN (SELECT id FROM jobs WHERE n = 1) | false
            """)
    void oneStatementScansAndLocksOnlyIfTheLockChecksItsWholeFilter(String filter, boolean atOnce) throws SQLException {
        Plan plan = new Planner(new PostgresTarget(), null, false)
                .plan(
                        "SELECT id FROM jobs WHERE " + filter + " LIMIT 1 FOR UPDATE SKIP LOCKED",
                        (schema, name) -> JOBS,
                        Set.of());
        assertThat(((ClaimStatements) plan.steps.get(0)).head.canLock()).isEqualTo(atOnce);
    }

    @Test
    void anOldSqliteRefusesWhatItWouldAnswerWithNull() throws SQLException {
        String sql = "SELECT id FROM jobs WHERE due < ADD_MONTHS(SYSDATE, -1)";
        assertThat(new Planner(new SqliteTarget(46), null, false)
                        .plan(sql, (schema, name) -> JOBS, Set.of())
                        .direct
                        .sql
                        .text)
                .contains("'floor'");
        assertThatThrownBy(() ->
                        new Planner(new SqliteTarget(45), null, false).plan(sql, (schema, name) -> JOBS, Set.of()))
                .hasMessageContaining("ADD_MONTHS");
    }

    private static Plan plan(String sql) throws SQLException {
        return new Planner(MYSQL, null, false)
                .plan(sql, (schema, name) -> name.equalsIgnoreCase("jobs") ? JOBS : null, Set.of());
    }
}
