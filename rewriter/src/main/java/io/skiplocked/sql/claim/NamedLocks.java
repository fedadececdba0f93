package io.skiplocked.sql.claim;

import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import java.util.Collections;
import java.util.regex.Pattern;

/** The statements on MySQL's named locks. Unless one says otherwise, its arguments are names. */
public final class NamedLocks {
    private static final String LEFT = "@skiplocked_left";
    private static final String LAST = "@skiplocked_last";
    private static final String TRY = attempt("?", "?");

    /** Frees what a {@link ClaimStatements#gateHead} that failed may have taken. */
    public static final Sql RELEASE_LAST =
            Sql.withArguments(discarding("RELEASE_LOCK(IFNULL(" + LAST + ", 'skiplocked'))"), 0);

    private static final Sql TRY_ONE = Sql.withArguments("SELECT " + TRY, 2);
    private static final Sql RELEASE_ONE = Sql.withArguments(discarding("RELEASE_LOCK(?)"), 1);

    /** The whole numbers that fit into the 64 characters of a name. */
    private static final Pattern NUMBER =
            Pattern.compile("(?:(?:tiny|small|medium|big)?int\\b|decimal\\((?:[12]?\\d|3[0-8]),0\\)).*");

    private NamedLocks() {}

    /** Whether a row's name ends in its key, so that the server can work it out too. */
    static boolean areNumbered(TableInfo table) {
        IndexInfo key = table.key();
        return key != null
                && key.columns.size() == 1
                && NUMBER.matcher(key.columns.get(0).typeName).matches();
    }

    /**
     * Tries names in turn until it has so many, and selects a text with a 1 or a 0 for each, or NULL
     * if any try fails. It takes each name twice.
     */
    public static Sql tryFirst(int most, int names) {
        if (names == 1) {
            return TRY_ONE;
        }
        String counted = "IF(" + LEFT + " > 0, CASE " + TRY + " WHEN 1 THEN (" + LEFT + " := " + LEFT
                + " - 1) >= 0 WHEN 0 THEN 0 END, 0)";
        return names <= most
                ? outcomes("", TRY, names, 2)
                : outcomes("LEFT(" + LEFT + " := " + most + ", 0), ", counted, names, 2);
    }

    /** Selects a text with a 1 for each name that is free, and a 0 for the others. */
    public static Sql areFree(int names) {
        return outcomes("", "IS_FREE_LOCK(?)", names, 1);
    }

    public static Sql release(int names) {
        return names == 1
                ? RELEASE_ONE
                : Sql.withArguments(discarding("CONCAT_WS('', " + repeat("RELEASE_LOCK(?)", names) + ")"), names);
    }

    /** The name of a numbered row. Adding 0 drops the padding of ZEROFILL. */
    static String name(String prefix, String key) {
        return "CONCAT(" + prefix + ", " + key + " + 0)";
    }

    /** Tries a name, and notes it for {@link #RELEASE_LAST}. */
    static String attemptNoting(String name) {
        return attempt(name, LAST + " := " + name);
    }

    /** GET_LOCK alone can raise a deadlock error, even with no wait. */
    private static String attempt(String name, String sameName) {
        return "IF(IS_FREE_LOCK(" + name + "), GET_LOCK(" + sameName + ", 0), 0)";
    }

    /** On a read-only connection, Connector/J 5.1 would refuse DO. */
    private static String discarding(String value) {
        return "SET " + LEFT + " = " + value;
    }

    private static Sql outcomes(String first, String test, int tests, int markersEach) {
        return Sql.withArguments("SELECT CONCAT(" + first + repeat(test, tests) + ") AS outcomes", tests * markersEach);
    }

    private static String repeat(String call, int times) {
        return String.join(", ", Collections.nCopies(times, call));
    }
}
