package io.skiplocked.sql.model;

/** A filter, an order and a range over a claim's tables. Its SQL is neutral, and empty if absent. */
public final class Selection {
    public final String filter;
    public final String order;
    public final Range range;

    public Selection(String filter, String order, Range range) {
        this.filter = filter;
        this.order = order;
        this.range = range;
    }
}
