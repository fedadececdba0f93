package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.database.Queries;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CursorTest extends Contract {
    @Test
    void rowsLockTenAtATimeUnlessToldOtherwise() throws SQLException {
        createJobs(40);
        ResultSet cursor = worker().open(0, Client.CLAIM);
        assertThat(stranger().claim(1)).containsExactly(11);
        for (int i = 0; i < 11; i++) {
            cursor.next();
        }
        assertThat(cursor.getInt(1)).isEqualTo(12);
        assertThat(stranger().claim(1)).containsExactly(22);
    }

    @Test
    void locksOutliveTheCursor() throws SQLException {
        createJobs(3);
        try (ResultSet cursor = worker().open(1, Client.CLAIM)) {
            cursor.next();
            cursor.next();
        }
        assertThat(stranger().claim(0)).containsExactly(3);
    }

    @Test
    void aRowNeverComesTwiceEvenIfItsSortColumnChanges() throws SQLException {
        createJobs(60);
        Client a = worker();
        List<Integer> seen =
                Queries.all(a.open(3, "SELECT id FROM jobs ORDER BY weight FOR UPDATE SKIP LOCKED"), row -> {
                    a.run("UPDATE jobs SET weight = weight + 100 WHERE id = ?", row.getInt(1));
                    return row.getInt(1);
                });
        assertThat(seen).isEqualTo(IntStream.rangeClosed(1, 60).boxed().toList());
    }

    @Test
    void rowsFetchedAheadAreDiscardedWhenTheTransactionEnds() throws SQLException {
        createJobs(3);
        Client a = worker();
        ResultSet cursor = a.open(0, Client.CLAIM);
        cursor.next();
        a.commit();
        assertThat(failure(cursor::next).getErrorCode()).isEqualTo(1002);
        assertThat(stranger().claim(0)).containsExactly(1, 2, 3);
    }

    @Test
    void aRowThatWasFinishedBeforeItsFetchIsNotKept() throws SQLException {
        createJobs(6);
        ResultSet cursor = worker().open(2, Client.CLAIM);
        admin.finish(4);
        assertThat(Queries.all(cursor, row -> row.getInt(1))).containsExactly(1, 2, 3, 5, 6);
        admin.run("UPDATE jobs SET state = 'R' WHERE id = 4");
        assertThat(stranger().claim(0)).containsExactly(4);
    }

    @Test
    void rowsCanBeUpdatedAndDeletedThroughTheResultSet() throws SQLException {
        createJobs(3);
        Client a = worker();
        ResultSet cursor = a.connection
                .createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)
                .executeQuery(
                        "SELECT state AS s, weight, weight + 1 AS heavier FROM jobs ORDER BY id FOR UPDATE SKIP LOCKED");
        cursor.next();
        cursor.updateString("s", "D");
        cursor.updateInt(2, 50);
        assertRefused(() -> cursor.updateInt(3, 0), "cannot be updated");
        cursor.updateRow();
        assertThat(Client.text(cursor)).isEqualTo("D|50|51");
        cursor.next();
        cursor.deleteRow();
        cursor.next();
        a.commit();
        assertThat(failure(cursor::deleteRow).getErrorCode()).isEqualTo(1002);
        assertThat(admin.rows("SELECT id, state, weight FROM jobs ORDER BY id")).containsExactly("1|D|50", "3|R|3");
    }

    @Test
    void aScrollableResultSetScrolls() throws SQLException {
        createJobs(25);
        ResultSet cursor = worker().connection
                .prepareStatement(Client.CLAIM, ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
                .executeQuery();
        assertThat(cursor.isBeforeFirst()).isTrue();
        cursor.last();
        assertThat(cursor.getRow()).isEqualTo(25);
        cursor.absolute(3);
        cursor.previous();
        assertThat(cursor.getInt(1)).isEqualTo(2);
        assertThat(cursor.relative(30)).isFalse();
        assertThat(cursor.isAfterLast()).isTrue();
    }

    @Test
    void theResultHasExactlyTheColumnsThatWereSelected() throws SQLException {
        createJobs(1);
        String query = "SELECT state, weight * 2 AS twice FROM jobs WHERE id = ?";
        ResultSetMetaData plain = admin.prepare(query, 1).executeQuery().getMetaData();
        Client a = worker();
        ResultSet one = a.prepare(query + " FOR UPDATE SKIP LOCKED", 1).executeQuery();
        ResultSet none = a.prepare(query + " FOR UPDATE SKIP LOCKED", 2).executeQuery();
        one.next();
        for (ResultSetMetaData claimed : List.of(one.getMetaData(), none.getMetaData())) {
            assertThat(claimed.getColumnCount()).isEqualTo(2);
            assertThat(claimed.getColumnLabel(2)).isEqualTo(plain.getColumnLabel(2));
            assertThat(claimed.getColumnType(1)).isEqualTo(plain.getColumnType(1));
        }
        assertThat(one.getInt("TWICE")).isEqualTo(2);
        failure(() -> one.getObject(3));
    }

    @Test
    void largeAndTimeValuesArriveIntact() throws SQLException {
        createTable("parcels", "id NUMBER(9) PRIMARY KEY, body BLOB, note CLOB, sent TIMESTAMP, missing NUMBER(9)");
        byte[] body = new byte[100_000];
        new Random(1).nextBytes(body);
        Timestamp sent = Timestamp.valueOf("2020-02-03 04:05:06.789");
        admin.run("INSERT INTO parcels VALUES (1, ?, ?, ?, NULL)", body, "två", sent);
        ResultSet row = worker().open(0, "SELECT * FROM parcels FOR UPDATE SKIP LOCKED");
        row.next();
        assertThat(row.getBytes("body")).isEqualTo(body);
        assertThat(row.getString("note")).isEqualTo("två");
        assertThat(row.getTimestamp("sent")).isEqualTo(sent);
        assertThat(row.getInt("missing")).isZero();
        assertThat(row.wasNull()).isTrue();
    }
}
