package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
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

    private @Nullable List<ColumnInfo> columns;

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

    /**
     * Quotes each word that names one of the statement's tables or their columns, since the parser
     * takes some good names for keywords. Returns whether there was any.
     */
    public boolean quoteKnownNames() throws SQLException {
        Map<Token, TableInfo> known = tables();
        boolean any = false;
        for (int i = 0; i < tokens.size() && tokens.size() <= Parser.MAX_TOKENS; i++) {
            Token word = tokens.get(i);
            TableInfo table = known.get(word);
            String stored = table != null
                    ? table.name
                    : tokens.at(i + 1, "(")
                            ? null
                            : known.values().stream()
                                    .map(each -> each.column(word.value))
                                    .filter(Objects::nonNull)
                                    .map(column -> column.name)
                                    .findFirst()
                                    .orElse(null);
            if (word.kind == Token.Kind.WORD && stored != null) {
                tokens.replace(i, i + 1, Neutral.name(stored));
                any = true;
            }
        }
        return any;
    }

    boolean hasAny(Set<String> words) {
        for (Token token : tokens) {
            if (token.isAny(words)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the statement names a column of its tables that passes a test. */
    boolean mentionsColumn(Predicate<ColumnInfo> test) throws SQLException {
        if (columns == null) {
            List<ColumnInfo> found = new ArrayList<>();
            for (TableInfo table : tables().values()) {
                for (Token token : tokens) {
                    ColumnInfo column = token.isIdentifier() ? table.column(token.value) : null;
                    if (column != null) {
                        found.add(column);
                    }
                }
            }
            columns = found;
        }
        for (ColumnInfo column : columns) {
            if (test.test(column)) {
                return true;
            }
        }
        return false;
    }

    boolean targetHas(Target.Feature feature) {
        return translation.target.has(feature);
    }
}
