package io.skiplocked.sql.model;

/** Which of a query's rows are wanted: so many, after skipping so many. */
public final class Range {
    public static final Range ALL = new Range(Amount.ALL, Amount.ZERO);

    public final Amount count;
    public final Amount offset;

    public Range(Amount count, Amount offset) {
        this.count = count;
        this.offset = offset;
    }

    public static Range first(Amount count) {
        return new Range(count, Amount.ZERO);
    }

    public boolean isAll() {
        return count.is(Amount.UNLIMITED) && offset.is(0);
    }
}
