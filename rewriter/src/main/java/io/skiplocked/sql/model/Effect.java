package io.skiplocked.sql.model;

/** What an ordinary statement may do to its session. */
public enum Effect {
    /** It touches no table. */
    NONE,
    READ,
    /** It may change or lock rows. */
    WRITE,
    /** It may change the schema in use, the time zone or another setting. */
    SETTING,
    /** It may change what the catalog says. */
    SCHEMA
}
