package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement's tokens, and the tables that they name, found without parsing. */
public final class Mentions {
    private static final Set<String> BEFORE_TABLE =
            Set.of("FROM", "JOIN", "INTO", "UPDATE", "USING", "DELETE", "INSERT", "TABLE");
    private static final Set<String> NOT_TABLES =
            Set.of("FROM", "INTO", "SELECT", "DUAL", "SKIP", "OF", "NOWAIT", "WAIT", "SET", "IGNORE", "IF", "TOP");
    private static final Set<String> AFTER_FROM =
            Set.of(",", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT", "UNION", "FOR", "SET", "RETURNING", "SELECT");

    public final Tokens tokens;
    public final Translation translation;
    private @Nullable Map<Token, TableInfo> tables;

    public Mentions(Tokens tokens, Translation translation) {
        this.tokens = tokens;
        this.translation = translation;
    }

    /** The known tables, by the token that names each. */
    public Map<Token, TableInfo> tables() throws SQLException {
        if (tables == null) {
            Map<Token, TableInfo> found = new LinkedHashMap<>(4);
            for (int i = 0; i < tokens.size(); i++) {
                if (tokens.get(i).isAny(BEFORE_TABLE)) {
                    lookUp(i + 1, found);
                }
                if (tokens.at(i, "FROM")) {
                    for (int next = tokens.nextAtLevel(i + 1, AFTER_FROM);
                            tokens.at(next, ",");
                            next = tokens.nextAtLevel(next + 1, AFTER_FROM)) {
                        lookUp(next + 1, found);
                    }
                }
            }
            tables = found;
        }
        return tables;
    }

    private void lookUp(int index, Map<Token, TableInfo> found) throws SQLException {
        if (tokens.get(index).isIdentifier() && !tokens.get(index).isAny(NOT_TABLES)) {
            int last = tokens.endOfName(index) - 1;
            TableInfo table = translation.table(
                    last > index ? tokens.get(last - 2).toString() : null,
                    tokens.get(last).toString());
            if (table != null) {
                found.put(tokens.get(last), table);
            }
        }
    }

    boolean targetHas(Target.Feature feature) {
        return translation.target.has(feature);
    }
}
