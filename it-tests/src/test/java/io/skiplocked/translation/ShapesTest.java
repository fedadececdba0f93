package io.skiplocked.translation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.skiplocked.contract.Client;
import io.skiplocked.database.Queries;
import io.skiplocked.server.Server;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShapesTest extends Translated {
    @BeforeEach
    void createItems() throws SQLException {
        app.run(
                "CREATE TABLE Items (id NUMBER(9) NOT NULL ENABLE, a NUMBER(9), b NUMBER(9), due DATE, key VARCHAR2(9 CHAR),"
                        + " CONSTRAINT items_pk PRIMARY KEY (id) USING INDEX TABLESPACE users) TABLESPACE users");
        app.run("INSERT INTO items (id, a, b) VALUES (1, 10, 3), (2, NULL, 2), (3, 30, 1)");
    }

    @Test
    void rownumCountsBeforeSortingAndGroupingAndPages() throws SQLException {
        assertThat(app.ids("SELECT id FROM items WHERE ROWNUM < 3 ORDER BY id DESC"))
                .containsExactly(2, 1);
        assertThat(app.ids("SELECT COUNT(*) FROM items WHERE ROWNUM <= ?", 2)).containsExactly(2);
        assertThat(app.ids("SELECT id FROM (SELECT id FROM items ORDER BY b) WHERE ROWNUM = 1"))
                .containsExactly(3);
        assertThat(app.rows(
                        "SELECT * FROM (SELECT p.*, ROWNUM r FROM (SELECT id FROM items ORDER BY b) p WHERE ROWNUM <= ?) WHERE r > ?",
                        3,
                        1))
                .containsExactly("2|2", "1|3");
        assertThat(
                        app.ids(
                                "SELECT (SELECT COUNT(*) FROM items k WHERE k.id < i.id AND ROWNUM = 1) FROM items i ORDER BY id"))
                .containsExactly(0, 1, 1);
        assertThat(app.run("UPDATE items SET a = 0 WHERE ROWNUM <= ?", 2)).isEqualTo(2);
        assertThat(app.run("DELETE items i WHERE i.a = 0 AND ROWNUM = 1")).isEqualTo(1);
    }

    @Test
    void nullsSortHigh() throws SQLException {
        assertThat(app.ids("SELECT id FROM items ORDER BY a")).containsExactly(1, 3, 2);
        assertThat(app.ids("SELECT id, a AS x FROM items ORDER BY x DESC OFFSET 0 ROWS FETCH FIRST 2 ROWS ONLY"))
                .containsExactly(2, 3);
        assertThat(app.ids("SELECT id FROM items ORDER BY a DESC NULLS LAST")).containsExactly(3, 1, 2);
        assertThat(app.ids("SELECT id, a FROM items UNION SELECT 4, 5 FROM dual ORDER BY 2"))
                .containsExactly(4, 1, 3, 2);
        assertThat(app.connection.nativeSQL("SELECT id FROM Items WHERE a > 0 ORDER BY a, id"))
                .doesNotContain("NULL");
    }

    @Test
    void joinsViewsAndCommonTables() throws SQLException {
        assertThat(
                        app.rows(
                                "SELECT i.id, k.id FROM items k, items i WHERE i.id + 2 = k.id(+) AND k.b(+) = 1 ORDER BY i.id"))
                .containsExactly("1|3", "2|null", "3|null");
        assertThat(
                        app.ids(
                                "WITH big (n) AS (SELECT id FROM items WHERE a > 5) SELECT x.n FROM big x, big y WHERE x.n < y.n"))
                .containsExactly(1);
        assertThat(app.rows("SELECT * FROM dual")).containsExactly("X");
        assertThat(app.ids("SELECT /*+ FIRST_ROWS(1) */ \"ID\" FROM \"ITEMS\" I WHERE i.id = :1", 2))
                .containsExactly(2);
    }

    @Test
    void assignmentsReadOldValues() throws SQLException {
        app.run("UPDATE items SET a = a + 1, b = a WHERE id = 1");
        app.run("UPDATE items i SET i.a = i.b, i.b = i.a WHERE id = 3");
        app.run("UPDATE items SET a = (SELECT MAX(a) FROM items) WHERE id IN (SELECT id FROM items WHERE a IS NULL)");
        app.run("INSERT INTO items (id) VALUES ((SELECT MAX(id) + 1 FROM items))");
        assertThat(app.rows("SELECT id, a, b FROM items ORDER BY id"))
                .containsExactly("1|11|10", "2|11|2", "3|1|30", "4|null|null");
    }

    @Test
    void mergeUpdatesAndInsertsAtomically() throws SQLException {
        app.run("CREATE TABLE news (id NUMBER(9), a NUMBER(9))");
        app.run("INSERT INTO news VALUES (3, 1), (4, 2)");
        String merge =
                "MERGE INTO items i USING news n ON (i.id = n.id) WHEN MATCHED THEN UPDATE SET a = i.a + n.a, b = i.a"
                        + " WHEN NOT MATCHED THEN INSERT (id, a) VALUES (n.id, n.a)";
        assertThat(app.run(merge)).isEqualTo(2);
        app.run("INSERT INTO news VALUES (NULL, 1)");
        app.run("ALTER TABLE news ADD (spare NUMBER(1) DEFAULT 0 NOT NULL)");
        assumeFalse(server == Server.SQLITE, "it makes up a key for null");
        failure(() -> app.run(merge));
        assertThat(app.rows("SELECT a, b FROM items WHERE id > 2 ORDER BY id")).containsExactly("31|30", "2|null");
    }

    @Test
    void aRowIdFindsItsRowAgain() throws SQLException {
        app.run("CREATE TABLE pairs (x VARCHAR2(9) NOT NULL, y NUMBER(9) NOT NULL, n NUMBER(9), PRIMARY KEY (x, y))");
        app.run("INSERT INTO pairs VALUES ('1:a', 1, 0), ('1:a', 2, 0)");
        assertThat(app.run(
                        "UPDATE pairs SET n = 1 WHERE ROWID = ?",
                        app.rows("SELECT ROWID FROM pairs WHERE y = 2").get(0)))
                .isEqualTo(1);
        assertThat(app.ids("SELECT n FROM pairs ORDER BY y")).containsExactly(0, 1);
        assertThat(app.run(
                        "DELETE FROM items WHERE rowid = ?",
                        app.rows("SELECT i.rowid FROM items i WHERE b = 2").get(0)))
                .isEqualTo(1);
    }

    @Test
    void currentOfChangesTheCursorsRow() throws SQLException {
        Client a = worker();
        for (String lock : List.of("FOR UPDATE", "FOR UPDATE SKIP LOCKED")) {
            Statement cursor = a.connection.createStatement();
            cursor.setCursorName("c");
            ResultSet rows = cursor.executeQuery("SELECT id FROM items ORDER BY id " + lock);
            rows.next();
            rows.next();
            a.run("UPDATE items SET b = b * 10 WHERE CURRENT OF c");
        }
        assertThat(a.ids("SELECT b FROM items ORDER BY id")).containsExactly(3, 200, 1);
    }

    @Test
    void returningIntoFillsOutParametersFromOneRow() throws SQLException {
        CallableStatement call = app.connection.prepareCall(
                "BEGIN UPDATE items SET b = b + 1 WHERE id <= ? RETURNING b, a INTO ?, ?; END;");
        call.registerOutParameter(2, Types.INTEGER);
        call.setInt(1, 1);
        assertThat(call.executeUpdate()).isEqualTo(1);
        assertThat(List.of(call.getInt(2), call.getInt(3))).containsExactly(4, 10);
        call.setInt(1, 0);
        assertThat(call.executeUpdate()).isZero();
        assertThat(call.getObject(2)).isNull();
        call.setInt(1, 3);
        assertThat(failure(call::execute).getErrorCode()).isEqualTo(1422);
        assertThat(app.ids("SELECT b FROM items ORDER BY id")).containsExactly(4, 2, 1);
    }

    @Test
    void timesCompareAlikeWhetherTheyWereBoundOrWrittenOut() throws SQLException {
        IntFunction<Timestamp> day = number -> Timestamp.valueOf("2020-01-0" + number + " 00:00:00");
        app.run("UPDATE items SET due = ? WHERE id = 1", day.apply(2));
        app.run("UPDATE items SET due = DATE '2020-01-04' WHERE id = 2");
        assertThat(app.ids("SELECT id FROM items WHERE due <= ?", day.apply(2))).containsExactly(1);
        assertThat(app.ids("SELECT id FROM items WHERE ? < due", day.apply(2))).containsExactly(2);
        assertThat(app.ids("SELECT id FROM items WHERE due NOT BETWEEN ? AND ?", day.apply(3), day.apply(4)))
                .containsExactly(1);
        assertThat(app.rows("SELECT i.id, k.id FROM items i, items k WHERE i.due < k.due"))
                .containsExactly("1|2");
    }

    @Test
    void aMarkerInDateArithmeticMayHoldATimeOrANumber() throws SQLException {
        Timestamp noon = Timestamp.valueOf("2020-01-01 12:00:00");
        app.run("UPDATE items SET due = ? + id / 24", noon);
        String query = "SELECT id FROM items WHERE due - ? > ? ORDER BY id";
        assertThat(app.ids(query, noon, 0.06)).containsExactly(2, 3);
        assertThat(app.ids(query, 0.1, noon)).containsExactly(3);
    }

    @Test
    void labelsAreUpperCaseUnlessQuoted() throws SQLException {
        ResultSetMetaData columns = app.open(0, "SELECT id, a AS \"Mixed\", nvl(b, 0), key FROM items")
                .getMetaData();
        assertThat(List.of(
                        columns.getColumnLabel(1),
                        columns.getColumnName(2),
                        columns.getColumnLabel(3),
                        columns.getColumnLabel(4)))
                .containsExactly("ID", "Mixed", "NVL(B,0)", "KEY");
    }

    @Test
    void anEmptyStringIsNullUnlessTheGuessHasProvedUnsafe() throws SQLException {
        Client guessed = new Client(database.connect(), true);
        guessed.run("UPDATE items SET key = ? WHERE id = 1", "");
        assertThat(app.ids("SELECT COUNT(key) FROM items")).containsExactly(0);
        guessed.ids("SELECT id FROM Items LIMIT 1");
        assertRefused(() -> guessed.run("UPDATE items SET key = ? WHERE id = 1", ""), "skiplocked.source");
        assertRefused(() -> guessed.run("UPDATE items SET key = ''"), "skiplocked.source");
    }

    @Test
    void aTimeWithAZoneKeepsItsInstant() throws SQLException {
        app.run("CREATE TABLE events (happened TIMESTAMP(6) WITH TIME ZONE DEFAULT SYSTIMESTAMP)");
        OffsetDateTime moment = OffsetDateTime.parse("2020-01-01T12:00:00+05:00");
        PreparedStatement insert = app.prepare("INSERT INTO events VALUES (?)");
        insert.setObject(1, moment, Types.TIMESTAMP_WITH_TIMEZONE);
        insert.executeUpdate();
        assertThat(Queries.all(
                        app.open(0, "SELECT happened FROM events"),
                        row -> row.getTimestamp(1).toInstant()))
                .containsExactly(moment.toInstant());
    }

    @Test
    void alteringAColumnKeepsWhatItDoesNotName() throws SQLException {
        assumeFalse(server == Server.SQLITE, "it cannot alter a column");
        app.run("ALTER TABLE ITEMS ADD (lane VARCHAR2(2) DEFAULT 'a''' NOT NULL, made DATE DEFAULT SYSDATE)");
        app.run("ALTER TABLE items MODIFY (lane VARCHAR2(9))");
        app.run("ALTER TABLE items RENAME COLUMN lane TO track");
        app.run("INSERT INTO items (id) VALUES (4)");
        assertThat(app.rows("SELECT track FROM items WHERE id = 4 AND made > SYSDATE - 1"))
                .containsExactly("a'");
        assertThat(failure(() -> app.run("UPDATE items SET track = NULL")).getErrorCode())
                .isEqualTo(1400);
        app.run("DROP TABLE ITEMS CASCADE CONSTRAINTS PURGE");
    }

    @Test
    void errorsHaveOraclesCodesAndTheTargetsAsTheirCause() throws SQLException {
        app.run("CREATE TABLE parts (item NUMBER(9) CONSTRAINT parts_nn NOT NULL REFERENCES items)");
        app.run("INSERT INTO parts VALUES (1)");
        SQLException duplicate = failure(() -> app.run("INSERT INTO items (id) VALUES (1)"));
        assertThat(duplicate.getErrorCode()).isEqualTo(1);
        assertThat(duplicate.getCause()).isInstanceOf(SQLException.class);
        assertThat(duplicate instanceof SQLIntegrityConstraintViolationException)
                .isEqualTo(duplicate.getCause() instanceof SQLIntegrityConstraintViolationException);
        assertThat(failure(() -> app.run("INSERT INTO parts VALUES (NULL)")).getErrorCode())
                .isEqualTo(1400);
        assertThat(failure(() -> app.ids("SELECT id FROM nowhere")).getErrorCode())
                .isEqualTo(942);
        assumeFalse(server == Server.SQLITE, "its foreign keys are off unless the URL turns them on");
        assertThat(failure(() -> app.run("INSERT INTO parts VALUES (9)")).getErrorCode())
                .isEqualTo(2291);
        assertThat(failure(() -> app.run("DELETE FROM items")).getErrorCode()).isEqualTo(2292);
    }

    @Test
    void workIsNeverLostInSilenceAfterAnError() throws SQLException {
        Client a = worker();
        a.run("UPDATE items SET a = 5 WHERE id = 1");
        failure(() -> a.run("INSERT INTO items (id) VALUES (1)"));
        if (server == Server.POSTGRES) {
            assertThat(failure(a::commit).getSQLState()).isEqualTo("40001");
        } else {
            a.commit();
            assertThat(app.ids("SELECT a FROM items WHERE id = 1")).containsExactly(5);
        }
    }
}
