package io.skiplocked.lock;

import io.skiplocked.connection.Execution;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** MySQL's named locks, on the application's own connection, so that they die with it. */
final class MySqlGate extends NamedGate<String> {
    /** GET_LOCK alone can raise a deadlock error, even with no wait. */
    private static final String TRY = "IF(IS_FREE_LOCK(?), GET_LOCK(?, 0), 0)";

    private static final String LEFT = "@skiplocked_left";
    private static final Sql TRY_ONE = Sql.withArguments("SELECT " + TRY, 2);
    private static final Sql RELEASE_ONE = Sql.withArguments("DO RELEASE_LOCK(?)", 1);

    MySqlGate(Execution execution, TableInfo table) {
        super(execution, table);
    }

    @Override
    String name(byte[] digest) {
        ByteBuffer bytes = ByteBuffer.wrap(digest);
        return "skiplocked:" + Long.toHexString(bytes.getLong()) + Long.toHexString(bytes.getLong());
    }

    /** It runs outside the execution, because a cancelled statement would not say which locks it got. */
    @Override
    void lock(List<String> names, int most, Set<String> locked) throws SQLException {
        execution.check();
        List<String> twice = new ArrayList<>();
        for (String name : names) {
            twice.add(name);
            twice.add(name);
        }
        String counted = "IF(" + LEFT + " > 0, CASE " + TRY + " WHEN 1 THEN (" + LEFT + " := " + LEFT
                + " - 1) >= 0 WHEN 0 THEN 0 END, 0)";
        Sql sql = names.size() == 1
                ? TRY_ONE
                : names.size() <= most
                        ? outcomes("", TRY, names.size(), 2)
                        : outcomes("LEFT(" + LEFT + " := " + most + ", 0), ", counted, names.size(), 2);
        try {
            addTrue(execution.session.ask(sql, twice), names, locked);
        } catch (SQLException e) {
            // Nothing says which of them it got, and a release of a lock that it lacks does no harm.
            try {
                unlock(names);
            } catch (SQLException releasing) {
                e.addSuppressed(releasing);
            }
            throw e;
        }
    }

    @Override
    void unlock(List<String> names) throws SQLException {
        for (int from = 0;
                from < names.size() && !execution.session.connection.isClosed();
                from += ClaimStatements.MAX_KEYS) {
            List<String> some = names.subList(from, Math.min(names.size(), from + ClaimStatements.MAX_KEYS));
            execution.session.ask(
                    some.size() == 1
                            ? RELEASE_ONE
                            : Sql.withArguments("DO " + repeat("RELEASE_LOCK(?)", some.size()), some.size()),
                    some);
        }
    }

    @Override
    Set<String> unlocked(List<String> names) throws SQLException {
        Set<String> free = new HashSet<>();
        addTrue(execution.session.ask(outcomes("", "IS_FREE_LOCK(?)", names.size(), 1), names), names, free);
        return free;
    }

    /** Selects one text, with a 1 or a 0 for each of so many tests. It is NULL if any of them fails. */
    private static Sql outcomes(String first, String test, int tests, int markersEach) {
        return Sql.withArguments("SELECT CONCAT(" + first + repeat(test, tests) + ") AS outcomes", tests * markersEach);
    }

    private static void addTrue(@Nullable String outcomes, List<String> names, Set<String> into) throws SQLException {
        if (outcomes == null) {
            throw new SQLTransientException(
                    "skiplocked: the server could not try a named lock. Run the claim again.", "HY000");
        }
        for (int i = 0; i < names.size(); i++) {
            if (outcomes.charAt(i) == '1') {
                into.add(names.get(i));
            }
        }
    }

    private static String repeat(String call, int times) {
        return String.join(", ", Collections.nCopies(times, call));
    }
}
