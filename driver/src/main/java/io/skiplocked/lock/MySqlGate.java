package io.skiplocked.lock;

import static java.util.stream.Collectors.toSet;

import io.skiplocked.connection.Execution;
import io.skiplocked.database.Queries;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.TableInfo;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** MySQL's named locks, on the application's own connection, so that they die with it. */
final class MySqlGate extends NamedGate<String> {
    /** GET_LOCK alone can raise a deadlock error, even with no wait. */
    private static final String TRY = "IF(IS_FREE_LOCK(?), GET_LOCK(?, 0), 0)";

    private static final String LEFT = "@skiplocked_left";
    private static final int DIGEST_BYTES = 16;

    MySqlGate(Execution execution, TableInfo table) {
        super(execution, table);
    }

    @Override
    String name(byte[] digest) {
        return "skiplocked:" + new BigInteger(1, digest, 0, DIGEST_BYTES).toString(16);
    }

    /** It runs outside the execution, because a cancelled statement would not say which locks it got. */
    @Override
    void lock(List<String> names, int most, Set<String> locked) throws SQLException {
        execution.check();
        Object[] twice = names.stream().flatMap(name -> Stream.of(name, name)).toArray();
        String counted = "IF(" + LEFT + " > 0 AND " + TRY + ", (" + LEFT + " := " + LEFT + " - 1) >= 0, 0)";
        try {
            locked.addAll(
                    names.size() <= most
                            ? select("", TRY, names, twice)
                            : select(LEFT + " := " + most + ", ", counted, names, twice));
        } catch (SQLException e) {
            locked.addAll(names);
            throw e;
        }
    }

    @Override
    void unlock(List<String> names) throws SQLException {
        for (int from = 0;
                from < names.size() && !execution.session.connection.isClosed();
                from += ClaimStatements.MAX_KEYS) {
            List<String> some = names.subList(from, Math.min(names.size(), from + ClaimStatements.MAX_KEYS));
            Queries.run(execution.session.connection, "DO " + repeat("RELEASE_LOCK(?)", some), some.toArray());
        }
    }

    @Override
    Set<String> unlocked(List<String> names) throws SQLException {
        return select("", "IS_FREE_LOCK(?)", names, names.toArray());
    }

    /** The names for which a test is true. */
    private Set<String> select(String first, String test, List<String> names, Object[] arguments) throws SQLException {
        String sql = "SELECT " + first + "CONCAT(" + repeat("IFNULL(" + test + ", 0)", names) + ") AS outcomes";
        String outcomes = Queries.list(execution.session.connection, sql, row -> row.getString("outcomes"), arguments)
                .get(0);
        return IntStream.range(0, names.size())
                .filter(i -> outcomes.charAt(i) == '1')
                .mapToObj(names::get)
                .collect(toSet());
    }

    private static String repeat(String call, List<String> names) {
        return String.join(", ", Collections.nCopies(names.size(), call));
    }
}
