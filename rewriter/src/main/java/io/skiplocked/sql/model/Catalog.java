package io.skiplocked.sql.model;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rewriter's only view of a database. */
public interface Catalog {
    /**
     * The table of that spelling, else the one of that name in another case, else null. Without a
     * schema, the session's own is meant.
     */
    @Nullable
    TableInfo table(@Nullable String schema, String name) throws SQLException;
}
