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
    /** The distance between two times, held as days, which is how Oracle counts it for dates. */
    DAYS,
    /** A length of time. Once it is translated, it is held as seconds. */
    INTERVAL,
    /** The same, held as months. */
    MONTHS,
    UNKNOWN;

    public boolean isNumber() {
        return this == INTEGER || this == DECIMAL || this == FLOAT || this == DAYS;
    }

    public boolean isInterval() {
        return this == INTERVAL || this == MONTHS;
    }
}
