package io.skiplocked.sql.target;

/** An element of one of Oracle's format masks for times. */
public enum MaskPart {
    YYYY,
    YY,
    MM,
    MON,
    DD,
    DDD,
    DY,
    HH24,
    HH12,
    MI,
    SS,
    AM,
    FF6
}
