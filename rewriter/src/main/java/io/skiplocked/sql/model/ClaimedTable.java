package io.skiplocked.sql.model;

/** One table of a claim. Its SQL is neutral. */
public final class ClaimedTable {
    public final TableInfo info;
    /** The table's name, with its schema if the statement gave one. */
    public final String name;
    /** What the claim's other SQL calls the table. */
    public final String alias;
    /** The conditions of the claim that need no other table, which a row lock checks again. */
    public final String ownFilter;

    public final boolean locked;
    /** Whether an outer join may leave it without a row. */
    public final boolean optional;

    public ClaimedTable(TableInfo info, String name, String alias, String ownFilter, boolean locked, boolean optional) {
        this.info = info;
        this.name = name;
        this.alias = alias;
        this.ownFilter = ownFilter;
        this.locked = locked;
        this.optional = optional;
    }

    /** The table as a FROM clause names it. */
    public String from() {
        return name.equals(alias) ? name : name + " " + alias;
    }
}
