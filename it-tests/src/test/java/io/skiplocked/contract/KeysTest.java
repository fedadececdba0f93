package io.skiplocked.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.database.Queries;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeysTest extends Contract {
    private static final String CLAIM = "SELECT n FROM things ORDER BY n FOR UPDATE SKIP LOCKED";

    @Test
    void aCompositeStringKeyNeedNotBeSelected() throws SQLException {
        assertEachIsClaimedOnce(
                "region VARCHAR2(9) NOT NULL, code VARCHAR2(20) NOT NULL, n NUMBER(9), PRIMARY KEY (region, code)",
                List.of("eu", "it's"),
                List.of("eu", "IT'S"),
                List.of("EU", "a\\b\"?"),
                List.of("e", "u日本語"),
                List.of("eu", "x --"));
    }

    @Test
    void binaryKeysStayData() throws SQLException {
        assertEachIsClaimedOnce(
                "code RAW(4) NOT NULL PRIMARY KEY, n NUMBER(9)",
                List.of(new byte[] {-1, 0}),
                List.of(new byte[] {-2, 0}),
                List.of(new byte[] {39, 92}));
    }

    @Test
    void timeAndDecimalKeysKeepEveryDigit() throws SQLException {
        assertEachIsClaimedOnce(
                "due TIMESTAMP NOT NULL, price NUMBER(12,2) NOT NULL, n NUMBER(9), PRIMARY KEY (due, price)",
                List.of(Timestamp.valueOf("2020-03-08 01:30:00.001"), new BigDecimal("0.10")),
                List.of(Timestamp.valueOf("2020-03-08 01:30:00.002"), new BigDecimal("0.10")),
                List.of(Timestamp.valueOf("2020-03-08 01:30:00.002"), new BigDecimal("0.11")));
    }

    @Test
    void aUniqueIndexServesAsTheKey() throws SQLException {
        assertEachIsClaimedOnce(
                "code NUMBER(18) NOT NULL UNIQUE, n NUMBER(9)",
                List.of(Long.MAX_VALUE),
                List.of(Long.MAX_VALUE - 1),
                List.of(-1));
    }

    @Test
    void aTableWithNoKeyWorksToo() throws SQLException {
        assertEachIsClaimedOnce(
                "code VARCHAR2(9), n NUMBER(9)", List.of("a"), List.of("A"), Arrays.asList((Object) null));
    }

    @Test
    void withNoKeyARowLockedOutsideIsSkippedAndAChangedRowDoesNotComeAgain() throws SQLException {
        needsRowLocks();
        createTable("things", "n NUMBER(9), tries NUMBER(9)");
        admin.run(IntStream.rangeClosed(1, 30)
                .mapToObj(n -> "(" + n + ", 0)")
                .collect(joining(", ", "INSERT INTO things VALUES ", "")));
        outsider().run("UPDATE things SET tries = 9 WHERE n = 2");
        Client a = worker();
        List<Integer> seen = Queries.all(a.open(1, CLAIM), row -> {
            a.run("UPDATE things SET tries = tries + 1 WHERE n = ?", row.getInt(1));
            return row.getInt(1);
        });
        assertThat(seen).hasSize(29).doesNotHaveDuplicates().doesNotContain(2);
    }

    private void assertEachIsClaimedOnce(String columns, List<?>... keys) throws SQLException {
        createTable("things", columns);
        for (int n = 0; n < keys.length; n++) {
            admin.run("INSERT INTO things VALUES (" + "?, ".repeat(keys[n].size()) + n + ")", keys[n].toArray());
        }
        assertThat(stranger().claim(1, CLAIM)).containsExactly(0);
        assertThat(stranger().claim(1, CLAIM)).containsExactly(1);
        assertThat(stranger().claim(0, CLAIM))
                .isEqualTo(IntStream.range(2, keys.length).boxed().toList());
        assertThat(stranger().claim(0, CLAIM)).isEmpty();
    }
}
