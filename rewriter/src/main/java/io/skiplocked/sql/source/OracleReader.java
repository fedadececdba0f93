package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;

/** Oracle, which is assumed unless something says otherwise. */
final class OracleReader implements SourceReader {
    @Override
    public boolean isMarked(Tokens statement) {
        return false;
    }

    @Override
    public void lift(Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        if (tokens.has("CONNECT", "BY")) {
            throw Refusal.untranslatable("CONNECT BY", "Walk the hierarchy in the application, or with WITH RECURSIVE");
        }
    }
}
