package io.skiplocked.sql.source;

import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;

/** Knows one source's syntax: how to recognise it, and how to make it fit for the parser. */
interface SourceReader {
    /** Whether the statement has an unmistakable mark of this source. */
    boolean isMarked(Tokens statement);

    /** Takes out or rewrites the clauses that the parser rejects, noting what they said. */
    void lift(Lifting statement) throws SQLException;
}
