package io.skiplocked.sql.claim;

import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import java.util.Collections;
import java.util.regex.Pattern;

/**
 * The statements on MySQL's named locks. A row is held if its own name is, or that of its block of
 * a hundred numbered rows. The row's name is asked first, since its holder frees it only once it has the block's.
 */
public final class NamedLocks {
    public static final int BLOCK = 100;
    public static final String PREFIX = "skiplocked:";
    private static final String LEFT = "@skiplocked_left";
    private static final String LAST = "@skiplocked_last";
    private static final String FREE = bothFree("?", "?");
    private static final String TRY = attemptRow("?", "?");

    /** Frees what a {@link HeadStatements#gate} that failed may have taken. */
    public static final Sql RELEASE_LAST =
            Sql.withArguments(discarding("RELEASE_LOCK(IFNULL(" + LAST + ", 'skiplocked'))"), 0);

    /** Selects 1 if this session has a name, and 0 if not. */
    public static final Sql IS_OWN = Sql.withArguments("SELECT IS_USED_LOCK(?) <=> CONNECTION_ID()", 1);

    private static final Sql TRY_ONE = Sql.withArguments("SELECT " + TRY, 3);
    private static final Sql RELEASE_ONE = Sql.withArguments(discarding("RELEASE_LOCK(?)"), 1);

    /** The whole numbers that fit into the 64 characters of a name. */
    private static final Pattern NUMBER =
            Pattern.compile("(?:(?:tiny|small|medium|big)?int\\b|decimal\\((?:[12]?\\d|3[0-8]),0\\)).*");

    private NamedLocks() {}

    /** What the names of a table's numbered rows begin with. */
    static String numberedPrefix(long tableDigest) {
        return PREFIX + Long.toString(tableDigest, Character.MAX_RADIX) + ":";
    }

    /** Whether a row's name ends in its key, so that the server can work it out too. */
    static boolean areNumbered(TableInfo table) {
        IndexInfo key = table.key();
        return key != null
                && key.columns.size() == 1
                && NUMBER.matcher(key.columns.get(0).typeName).matches();
    }

    /**
     * Tries names in turn until it has so many, and selects a text with a 1 or a 0 for each, or NULL
     * if any try fails. For each row it takes its name, its block's, and its name again.
     */
    public static Sql tryFirst(int most, int names) {
        if (names == 1) {
            return TRY_ONE;
        }
        String counted = "IF(" + LEFT + " > 0, CASE " + TRY + " WHEN 1 THEN (" + LEFT + " := " + LEFT
                + " - 1) >= 0 WHEN 0 THEN 0 END, 0)";
        return names <= most
                ? outcomes("", TRY, names, 3)
                : outcomes("LEFT(" + LEFT + " := " + most + ", 0), ", counted, names, 3);
    }

    /** Selects a text with a 1 for each row that is free, and a 0 for the others. For each it takes its name and its block's. */
    public static Sql areFree(int names) {
        return outcomes("", FREE, names, 2);
    }

    public static Sql release(int names) {
        return names == 1
                ? RELEASE_ONE
                : Sql.withArguments(discarding("CONCAT_WS('', " + repeat("RELEASE_LOCK(?)", names) + ")"), names);
    }

    /** The name of the block of a numbered row. Keys of one or two digits never fill a block, so theirs may be anything. */
    public static String block(String name) {
        return name.substring(0, name.length() - 2) + "00+";
    }

    /** Whether a numbered row is free. */
    static String isFree(String prefix, String key) {
        return bothFree(name(prefix, key), "CONCAT(" + prefix + ", TRUNCATE(" + key + " + 0, -2), '+')");
    }

    /** Tries the name of a row. */
    static String attemptRow(String name, String block) {
        return attempt(bothFree(name, block), name);
    }

    private static String bothFree(String name, String block) {
        return "IS_FREE_LOCK(" + name + ") AND IS_FREE_LOCK(" + block + ")";
    }

    /** Tries the name of a numbered row, and notes it for {@link #RELEASE_LAST}. */
    static String attemptNoting(String prefix, String key) {
        return attempt("IS_FREE_LOCK(" + name(prefix, key) + ")", LAST + " := " + name(prefix, key));
    }

    /** Adding 0 drops the padding of ZEROFILL. */
    private static String name(String prefix, String key) {
        return "CONCAT(" + prefix + ", " + key + " + 0)";
    }

    /** GET_LOCK alone can raise a deadlock error, even with no wait. */
    private static String attempt(String isFree, String name) {
        return "IF(" + isFree + ", GET_LOCK(" + name + ", 0), 0)";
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
