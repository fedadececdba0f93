package io.skiplocked.database;

/** What a target's error means to the driver. */
public enum Failure {
    /** The server rolled the transaction back to end a deadlock. */
    DEADLOCK,
    /** The server rolled the transaction back for another reason. */
    ROLLED_BACK,
    /** A statement's own timer fired. */
    TIMER,
    NO_SAVEPOINT,
    /** A table, column or index is not as the catalog had it. */
    UNKNOWN_NAME,
    OTHER;

    public boolean endsTransaction() {
        return this == DEADLOCK || this == ROLLED_BACK;
    }
}
