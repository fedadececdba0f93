package io.skiplocked.sql.model;

import java.util.Collections;
import java.util.List;

/** What a lock clause asks for. */
public final class Locking {
    /** How strongly the rows are held. */
    public enum Strength {
        /** The rows are read, and no lock is kept. */
        NONE,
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

    public static Locking skipping(Strength strength) {
        return new Locking(strength, OnConflict.SKIP, 0);
    }

    public static Locking waiting(Strength strength) {
        return new Locking(strength, OnConflict.WAIT, FOREVER);
    }

    /** What two clauses on the same rows ask for together: the stronger lock, and the less patience. */
    public Locking and(Locking other) {
        return new Locking(
                Collections.max(List.of(strength, other.strength)),
                Collections.min(List.of(onConflict, other.onConflict)),
                Math.min(waitSeconds, other.waitSeconds));
    }
}
