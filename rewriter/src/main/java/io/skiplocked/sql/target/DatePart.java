package io.skiplocked.sql.target;

/** What a time can be cut to. A week starts on Monday. */
public enum DatePart {
    SECOND,
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH,
    YEAR
}
