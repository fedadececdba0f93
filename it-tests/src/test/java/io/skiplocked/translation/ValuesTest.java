package io.skiplocked.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.contract.Client;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest extends Translated {
    @ParameterizedTest
    @ValueSource(strings = {"oracle", "sqlserver"})
    void eachExpressionGivesWhatItsSourceWould(String source) throws Exception {
        createSamples(app);
        Client client = new Client(database.connect("source=" + source), true);
        List<String> wrong = new ArrayList<>();
        try (InputStream table = getClass().getResourceAsStream(source + "-values.txt")) {
            for (String line : new String(table.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(row -> row.contains(" => "))
                    .toList()) {
                String[] sides = line.split(" => ");
                String actual = valueOf(client, sides[0]);
                if (!(sides[1].startsWith("!")
                        ? actual.startsWith("!skiplocked") && actual.contains(sides[1].substring(1))
                        : same(actual, sides[1]))) {
                    wrong.add(line + ", but got " + actual);
                }
            }
        }
        assertThat(wrong).isEmpty();
    }

    /** H2's Oracle mode has its own reading of these functions, and judges the other targets' too. */
    @Test
    void randomExpressionsAgreeWithH2sOracleMode() throws SQLException {
        createSamples(app);
        try (Client judge = new Client(DriverManager.getConnection("jdbc:h2:mem:;MODE=Oracle"), true)) {
            createSamples(judge);
            Random random = new Random(2020);
            for (int i = 0; i < 150; i++) {
                String expression = i % 2 == 0 ? text(random, 3) : number(random, 3);
                String expected = valueOf(judge, expression);
                assertThat(expected).doesNotStartWith("!");
                assertThat(valueOf(app, expression)).as(expression).matches(actual -> same(actual, expected), expected);
            }
        }
    }

    private static String text(Random random, int depth) {
        int next = depth - 1;
        return switch (depth == 0 ? random.nextInt(2) : random.nextInt(8)) {
            case 0 -> random.nextBoolean() ? "word" : "absent";
            case 1 -> List.of("'a'", "' b '", "'l'").get(random.nextInt(3));
            case 2 -> "(" + text(random, next) + " || " + text(random, next) + ")";
            case 3 -> "NVL(" + text(random, next) + ", " + text(random, next) + ")";
            case 4 ->
                "SUBSTR(" + text(random, next) + ", " + (1 + random.nextInt(4)) + ", " + (1 + random.nextInt(3)) + ")";
            case 5 ->
                "DECODE(" + number(random, next) + ", 7, " + text(random, next) + ", NULL, 'n', " + text(random, next)
                        + ")";
            case 6 -> "TRIM(" + text(random, next) + ")";
            default -> "NVL2(" + text(random, next) + ", " + text(random, next) + ", 'z')";
        };
    }

    private static String number(Random random, int depth) {
        int next = depth - 1;
        return switch (depth == 0 ? 0 : random.nextInt(6)) {
            case 0 -> random.nextBoolean() ? "n" : String.valueOf(random.nextInt(9));
            case 1 -> "LENGTH(" + text(random, next) + ")";
            case 2 -> "(" + number(random, next) + " - " + number(random, next) + ")";
            case 3 -> "NVL(" + number(random, next) + ", " + number(random, next) + ")";
            case 4 -> "INSTR(" + text(random, next) + ", 'l')";
            default -> "MOD(" + number(random, next) + ", " + (1 + random.nextInt(4)) + ")";
        };
    }

    private static String valueOf(Client client, String expression) {
        try {
            return client.rows("SELECT " + expression + " FROM samples").get(0);
        } catch (SQLException e) {
            return "!" + e.getMessage();
        }
    }

    /** Targets pad a decimal with zeros of their own. */
    private static boolean same(String actual, String expected) {
        return actual.equals(expected)
                || (expected.matches("-?\\d+(\\.\\d+)?")
                        && actual.matches("-?\\d+\\.\\d+")
                        && new BigDecimal(actual).compareTo(new BigDecimal(expected)) == 0);
    }
}
