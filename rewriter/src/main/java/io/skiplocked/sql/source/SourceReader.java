package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows one source's syntax: how to recognise it, and how to make it fit for the parser. */
interface SourceReader {
    /** Whether the statement has an unmistakable mark of this source. */
    boolean isMarked(Tokens statement);

    /** Takes out or rewrites the clauses that the parser rejects, noting what they said. */
    void lift(Lifting statement) throws SQLException;

    /** Puts a semicolon wherever this source lets statements follow each other without one. */
    default void separate(Tokens text) {}

    /** The steps for a statement that sets something in this source, or null if it is none. */
    default @Nullable List<Step> settings(Tokens statement) throws SQLException {
        return null;
    }
}
