package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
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
            for (int name : positions()) {
                String schema = tokens.at(name - 1, ".") ? tokens.get(name - 2).toString() : null;
                TableInfo table = translation.table(schema, tokens.get(name).toString());
                if (table != null) {
                    found.put(tokens.get(name), table);
                }
            }
            tables = found;
        }
        return tables;
    }

    /** The names that stand where tables do, in upper case. It asks the catalog nothing. */
    public Set<String> tableNames() {
        Set<String> names = new HashSet<>(4);
        positions().forEach(name -> names.add(tokens.get(name).value.toUpperCase(Locale.ROOT)));
        return names;
    }

    private List<Integer> positions() {
        List<Integer> positions = new ArrayList<>(2);
        for (int i = 0; i < tokens.size(); i++) {
            boolean from = tokens.at(i, "FROM");
            for (int before = tokens.get(i).isAny(BEFORE_TABLE) ? i : -1; before >= 0; ) {
                if (tokens.get(before + 1).isIdentifier()
                        && !tokens.get(before + 1).isAny(NOT_TABLES)) {
                    positions.add(tokens.endOfName(before + 1) - 1);
                }
                int next = from ? tokens.nextAtLevel(before + 1, AFTER_FROM) : -1;
                before = tokens.at(next, ",") ? next : -1;
            }
        }
        return positions;
    }

    boolean targetHas(Target.Feature feature) {
        return translation.target.has(feature);
    }
}
