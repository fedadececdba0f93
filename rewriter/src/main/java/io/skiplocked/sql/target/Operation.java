package io.skiplocked.sql.target;

import org.jspecify.annotations.Nullable;

/**
 * What sources ask for and targets spell differently, with its template in standard SQL, or null if
 * there is none. A template names operands {0}, {1} and so on.
 */
public enum Operation {
    /** The local time when the statement began, with fractions. */
    NOW("LOCALTIMESTAMP(6)"),
    /** The same, cut to whole seconds. */
    NOW_SECONDS("LOCALTIMESTAMP(0)"),
    /** The time in UTC, without a zone. */
    UTC_NOW("CAST(CURRENT_TIMESTAMP AT TIME ZONE INTERVAL '0:00' HOUR TO MINUTE AS TIMESTAMP)"),
    /** The three as the default of a column whose precision is {0}. */
    DEFAULT_NOW("LOCALTIMESTAMP"),
    DEFAULT_NOW_SECONDS("LOCALTIMESTAMP(0)"),
    DEFAULT_UTC_NOW(null),
    /** A marker or a text as a timestamp. */
    AS_TIME("CAST({0} AS TIMESTAMP(6))"),
    /** The time {0}, {1} seconds later. */
    ADD_SECONDS("({0} + CAST({1} AS DECIMAL(18,6)) * INTERVAL '1.000000' SECOND(9,6))"),
    /** The time {0}, {1} months later, or the last day of that month if it is too short. */
    ADD_MONTHS("({0} + {1} * INTERVAL '1' MONTH)"),
    /** How many seconds {0} is after {1}. */
    SECONDS_BETWEEN("CAST(({0} - {1}) SECOND(12,6) AS DECIMAL(18,6))"),
    /** A time of the session's zone, in UTC. */
    TO_UTC(null),
    /** A field of the time {1}; {0} is YEAR, MONTH, DAY, HOUR or MINUTE. */
    EXTRACT("EXTRACT({0} FROM {1})"),
    DIVIDE("(CAST({0} AS DECIMAL(58,20)) / {1})"),
    /** Divides whole numbers without a fraction, where the plain operator would keep one. */
    WHOLE_QUOTIENT(null),
    /** Drops a number's fraction. */
    WHOLE("TRUNC({0})"),
    /** {0}, cut or rounded to {1} decimal places. */
    TRUNCATE("TRUNC({0}, {1})"),
    ROUND("ROUND({0}, {1})"),
    AS_INTEGER("CAST({0} AS BIGINT)"),
    AS_NUMBER("CAST({0} AS DECIMAL(65,27))"),
    AS_TEXT("CAST({0} AS VARCHAR(32672))"),
    /** A number with a decimal point and no exponent. */
    AS_DECIMAL_TEXT("CAST(CAST({0} AS DECIMAL(65,27)) AS VARCHAR(70))"),
    /** {1} without the character {0} at its start, at its end, or at both. */
    TRIM_START("TRIM(LEADING {0} FROM {1})"),
    TRIM_END("TRIM(TRAILING {0} FROM {1})"),
    TRIM_BOTH("TRIM(BOTH {0} FROM {1})"),

    LENGTH("CHAR_LENGTH({0})"),
    /** {2} characters of {0} from position {1}, both positive. */
    SUBSTRING("SUBSTRING({0} FROM {1} FOR {2})"),
    /** Where {1} first stands in {0}, minding case, or 0. */
    POSITION("POSITION({1} IN {0})"),
    CHARACTER("CHAR({0})"),
    PAD_START("LPAD({0}, {1}, {2})"),
    PAD_END("RPAD({0}, {1}, {2})"),
    HEX("UPPER(RAWTOHEX({0}))"),
    UNHEX("HEXTORAW({0})"),
    RANDOM("RAND()"),
    /** A new UUID, as 36 characters and as 16 bytes. */
    UUID_TEXT(null),
    UUID_BYTES(null),
    /** The next and the current value of the sequence {0}, whose name is the text {1}. */
    NEXT_VALUE(null),
    CURRENT_VALUE(null);

    final @Nullable String standard;

    Operation(@Nullable String standard) {
        this.standard = standard;
    }
}
