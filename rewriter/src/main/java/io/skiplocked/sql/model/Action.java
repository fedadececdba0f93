package io.skiplocked.sql.model;

import java.util.List;

/** What a claim does with the rows that it takes. Its SQL is neutral. */
public final class Action {
    /** The deed. */
    public enum Kind {
        READ,
        DELETE,
        UPDATE,
        /** Runs a query over all the rows but the held ones, such as a count. */
        SUMMARIZE
    }

    /** Stands, in a summary, for the condition that leaves the held rows out. */
    public static final String NOT_HELD = "skiplocked_not_held";

    public static final Action READ = new Action(Kind.READ, 0, "", 0, 0, "", List.of());

    public final Kind kind;
    /** Which of the claim's tables is changed. */
    public final int table;
    /** The assignments of an update, or the whole query of a summary. */
    public final String sql;
    /** How many columns a change returns. With none, it gives a count. */
    public final int outputs;
    /** How many values follow those columns. They are read before the change, and bound in it. */
    public final int carried;
    /** The outputs as they are read after an update; empty if none needs a new value. */
    public final String newColumns;
    /** For each output, whether it comes from that second read. */
    public final List<Boolean> isNew;

    public Action(Kind kind, int table, String sql, int outputs, int carried, String newColumns, List<Boolean> isNew) {
        this.kind = kind;
        this.table = table;
        this.sql = sql;
        this.outputs = outputs;
        this.carried = carried;
        this.newColumns = newColumns;
        this.isNew = List.copyOf(isNew);
    }

    public static Action summary(String query) {
        return new Action(Kind.SUMMARIZE, 0, query, 0, 0, "", List.of());
    }

    public boolean changes() {
        return kind == Kind.DELETE || kind == Kind.UPDATE;
    }

    public boolean returnsRows() {
        return !changes() || outputs > 0;
    }

    /** Stands for a carried value. */
    public static String placeholder(int carried) {
        return "\\c" + carried + "\\";
    }
}
