package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.rule.RowIdRules;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Oracle, which is assumed unless something says otherwise. */
final class OracleReader implements SourceReader {
    private static final Set<String> CHANGES = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");
    private static final Set<String> RETURNING = Set.of("RETURNING", "RETURN");

    @Override
    public boolean isMarked(Tokens statement) {
        return false;
    }

    /** A block or a call escape around one change is how JDBC gets at RETURNING INTO. */
    @Override
    public void separate(Tokens text) {
        int start = Math.max(text.skip(0, "BEGIN"), text.skip(0, "{", "CALL"));
        int end = text.size();
        while (start > 0
                && (text.at(end - 1, ";") || text.at(end - 1, "END") || text.at(end - 1, "}"))
                && !(text.at(end - 1, "END") && !text.at(end - 2, ";"))) {
            end--;
        }
        if (start > 0
                && text.get(start).isAny(CHANGES)
                && !text.slice(start, end).has(";")) {
            text.remove(end, text.size());
            text.remove(0, start);
        }
    }

    @Override
    public @Nullable List<Step> settings(Tokens statement) throws SQLException {
        boolean block = Effects.isProcedural(statement) && !statement.at(1, "NOT", "ATOMIC");
        if (block
                && (!statement.at(0, "CREATE")
                        || statement.has("PACKAGE")
                        || statement.has(":", "NEW")
                        || statement.has("IS", "BEGIN"))) {
            throw Refusal.untranslatable(
                    "PL/SQL", "Move that logic into the application, or into a procedure of the target");
        }
        if (statement.at(0, "ALTER", "SESSION")) {
            if (!statement.has("ISOLATION_LEVEL")) {
                throw Refusal.untranslatable("ALTER SESSION", "Use the JDBC call, or the target's own SET");
            }
            return List.of(new Control(Control.Kind.SESSION_ISOLATION, "", Controls.isolation(statement)));
        }
        return null;
    }

    @Override
    public void lift(Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        if (tokens.has("CONNECT", "BY")) {
            throw Refusal.untranslatable("CONNECT BY", "Walk the hierarchy in the application, or with WITH RECURSIVE");
        }
        if (!tokens.get(0).isAny(CHANGES)) {
            return;
        }
        if (tokens.at(0, "INSERT", "ALL") || tokens.at(0, "INSERT", "FIRST")) {
            throw Refusal.untranslatable("INSERT " + tokens.get(1).value, "Use one INSERT for each table, in a batch");
        }
        if (tokens.at(0, "DELETE") && tokens.nextAtLevel(1, Set.of("FROM")) == tokens.size()) {
            statement.replace(1, 1, "FROM");
        }
        int current = tokens.find(0, "WHERE", "CURRENT", "OF");
        if (current >= 0) {
            statement.replace(
                    current + 1,
                    current + 4,
                    RowIdRules.CURRENT_OF + "("
                            + Neutral.literal(tokens.get(current + 3).identifier()) + ")");
        }
        int returning = tokens.nextAtLevel(0, RETURNING);
        int into = tokens.nextAtLevel(returning, Set.of("INTO"));
        if (into < tokens.size()) {
            liftInto(statement, returning, into);
        }
    }

    private static void liftInto(Lifting statement, int returning, int into) throws SQLException {
        Tokens tokens = statement.tokens;
        for (Tokens variable : tokens.slice(into + 1, tokens.size()).split(",")) {
            if (variable.size() > 1 || variable.get(0).kind != Token.Kind.MARKER || tokens.has("BULK", "COLLECT")) {
                throw Refusal.untranslatable(
                        "RETURNING INTO anything but single markers", "Write RETURNING a, b INTO ?, ?");
            }
            statement.outMarkers.add(Integer.valueOf(variable.get(0).value));
        }
        statement.replace(into, tokens.size(), "");
        statement.replace(returning, returning + 1, "RETURNING");
        if (!tokens.at(0, "INSERT")) {
            statement.request(returning, LockRequest.of(Locking.waiting(Locking.Strength.NO_KEY)));
        }
    }
}
