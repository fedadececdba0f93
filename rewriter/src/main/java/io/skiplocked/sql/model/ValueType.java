package io.skiplocked.sql.model;

/** The kind of a value, as far as translation needs to know it. */
public enum ValueType {
    INTEGER,
    DECIMAL,
    FLOAT,
    TEXT,
    BINARY,
    /** A date or a timestamp. */
    TIME,
    /** A length of time, held as seconds. */
    INTERVAL,
    /** A length of time, held as months. */
    MONTHS,
    UNKNOWN;

    public boolean isNumber() {
        return this == INTEGER || this == DECIMAL || this == FLOAT;
    }
}
