package io.skiplocked.sql.model;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** A statement that takes rows, whichever source's form it was written in. Its SQL is neutral. */
public final class Claim {
    /** What a claim's form allows or demands. */
    public enum Trait {
        /** One table and no subquery, so one statement can lock, check and read a row. */
        SELF_CONTAINED,
        /** It picks its rows before held ones are skipped, so a second scan would pick too many. */
        PICKS_FIRST,
        /** Its candidates depend on nothing but the committed data and the bound values. */
        SHAREABLE,
        /** A row is changed only as it is handed over. */
        ROW_BY_ROW,
        /** At the end of its rows it waits for more. */
        STREAM
    }

    /** The table and column behind a label of the result. */
    public static final class Origin {
        public final int table;
        public final ColumnInfo column;

        public Origin(int table, ColumnInfo column) {
            this.table = table;
            this.column = column;
        }
    }

    /** The tables of the FROM clause. Their keys together identify a candidate. */
    public final List<ClaimedTable> tables;

    public final String columns;
    /** By upper-case label, for the columns that can be updated through the result set. */
    public final Map<String, Origin> origins;
    /** The FROM clause, with {@link #placeholder} for each of the tables. */
    public final String from;
    /** ROWNUM and inline views' limits, innermost first. They count held rows too. */
    public final List<Selection> windows;
    /** The eligible rows. Its range counts returned rows only. */
    public final Selection selection;
    /** The filter that a row must pass once it is locked. */
    public final String recheck;

    public final Locking locking;
    public final Action action;
    private final Set<Trait> traits;

    public Claim(
            List<ClaimedTable> tables,
            String columns,
            Map<String, Origin> origins,
            String from,
            List<Selection> windows,
            Selection selection,
            String recheck,
            Locking locking,
            Action action,
            Set<Trait> traits) {
        this.action = action;
        this.tables = List.copyOf(tables);
        this.columns = columns;
        this.origins = Map.copyOf(origins);
        this.from = from;
        this.windows = List.copyOf(windows);
        this.selection = selection;
        this.recheck = recheck;
        this.locking = locking;
        this.traits = Set.copyOf(traits);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Stands for a table in {@link #from}. Neutral SQL has no other backslash. */
    public static String placeholder(int table) {
        return "\\" + table + "\\";
    }
}
