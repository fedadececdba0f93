package io.skiplocked.database;

/** What a target's error means to the driver, with the vendor code that Oracle has for it. */
public enum Failure {
    /** The server rolled the transaction back to end a deadlock. */
    DEADLOCK(60),
    /** The server rolled the transaction back for another reason. */
    ROLLED_BACK(0),
    /** A statement's own timer fired. */
    TIMER(0),
    LOCK_TIMEOUT(30006),
    NO_SAVEPOINT(0),
    NO_TABLE(942),
    /** A column or index is not as the catalog had it. */
    UNKNOWN_NAME(0),
    DUPLICATE_KEY(1),
    NULL_VALUE(1400),
    NO_PARENT(2291),
    HAS_CHILDREN(2292),
    OTHER(0);

    /** 0 if the target's code stands. */
    public final int oracleCode;

    Failure(int oracleCode) {
        this.oracleCode = oracleCode;
    }

    public boolean endsTransaction() {
        return this == DEADLOCK || this == ROLLED_BACK;
    }

    public boolean suggestsSchemaChange() {
        return this == NO_TABLE || this == UNKNOWN_NAME;
    }

    /** Whether a try under a timer has only failed to get its rows. A deadlock also undoes what came before. */
    public boolean isFailedTry(boolean hadSomethingToLose) {
        return this == TIMER || (this == DEADLOCK && !hadSomethingToLose);
    }
}
