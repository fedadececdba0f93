package io.skiplocked.sql.model;

import org.jspecify.annotations.Nullable;

/** A sequence that the driver draws values from. */
public final class SequenceName {
    /** Empty for the session's own. */
    public final String schema;
    /** In upper case. */
    public final String name;
    /** The query for the next value, or null if the driver keeps the sequence itself. */
    public final @Nullable String nativeQuery;

    public SequenceName(String schema, String name, @Nullable String nativeQuery) {
        this.schema = schema;
        this.name = name;
        this.nativeQuery = nativeQuery;
    }

    @Override
    public String toString() {
        return schema.isEmpty() ? name : schema + "." + name;
    }
}
