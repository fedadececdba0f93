package io.skiplocked.option;

import java.util.Locale;

/** How a claim's rows are locked. */
public enum Strategy {
    /** Whichever of the others the table and the server call for. */
    AUTO,
    /** The target's own SKIP LOCKED. */
    NATIVE,
    /** A named lock or a file lock, then the target's row lock if it has one. */
    ADVISORY,
    /** A token committed to the row's lease column, then the target's row lock if it has one. */
    LEASE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
