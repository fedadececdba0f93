package io.skiplocked;

/** The counters of one URL and user, registered as {@code io.skiplocked:type=Claims,name=<product>-<n>}. */
public interface ClaimsMXBean {
    /** How many claims have run. */
    long getClaims();

    /** How many rows they have taken. */
    long getRows();

    /** How many candidates they have passed over, as held or no longer eligible. */
    long getSkips();

    /** How many claims found nothing. */
    long getEmptyPolls();

    /** The mean time that a claim has spent finding and locking rows. */
    double getMeanLatencyMillis();

    /** The longest time that one fetch has taken. */
    double getMaxLatencyMillis();

    /** How many transactions could not commit because their lease was gone. */
    long getLostLeases();
}
