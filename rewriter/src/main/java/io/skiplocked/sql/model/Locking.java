package io.skiplocked.sql.model;

/** What a lock clause asks for. */
public final class Locking {
    /** How strongly the rows are held. */
    public enum Strength {
        SHARE,
        /** Exclusive, but other transactions may still add rows that refer to the row. */
        NO_KEY,
        EXCLUSIVE
    }

    /** What happens at a row that another transaction holds. */
    public enum OnConflict {
        SKIP,
        FAIL,
        WAIT
    }

    public static final long FOREVER = Long.MAX_VALUE;

    public final Strength strength;
    public final OnConflict onConflict;
    public final long waitSeconds;

    public Locking(Strength strength, OnConflict onConflict, long waitSeconds) {
        this.strength = strength;
        this.onConflict = onConflict;
        this.waitSeconds = waitSeconds;
    }
}
