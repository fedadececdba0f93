package io.skiplocked.sql.model;

import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;

/** Errors for what the driver will not do. They never quote a value. */
public final class Refusal {
    /** Class 42, because pools evict a connection for {@code 0A000} and class 08. */
    public static final String STATE = "42000";

    private Refusal() {}

    /** A refusal whose message names the construct and the way out. */
    public static SQLException of(String what, String wayOut) {
        return new SQLSyntaxErrorException("skiplocked: " + what + ". " + wayOut + ".", STATE);
    }

    public static SQLException untranslatable(String construct, String wayOut) {
        return of(construct + " cannot be translated faithfully", wayOut);
    }

    public static SQLException inClaim(String construct, String wayOut) {
        return of("a claim cannot have " + construct, wayOut);
    }

    /** With Oracle's vendor code. */
    public static SQLException noSuchTable(String name) {
        return new SQLSyntaxErrorException(
                "skiplocked: table " + name + " does not exist. Check its name and the schema in use.", "42S02", 942);
    }
}
