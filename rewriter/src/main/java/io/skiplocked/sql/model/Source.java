package io.skiplocked.sql.model;

/** The database that a statement was written for. */
public enum Source {
    ORACLE,
    SQLSERVER,
    SQLMX,
    /** The database that it runs on. */
    TARGET
}
