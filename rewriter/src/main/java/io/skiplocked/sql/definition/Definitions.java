package io.skiplocked.sql.definition;

import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** CREATE TABLE and its kin. */
public final class Definitions {
    private static final Set<String> CONSTRAINTS =
            Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "INDEX", "FULLTEXT", "LIKE");

    private final Tokens tokens;
    private final Translation translation;

    private Definitions(Tokens tokens, Translation translation) {
        this.tokens = tokens;
        this.translation = translation;
    }

    /** The statements, in neutral SQL, that do on the target what this one does on its source. */
    public static List<String> translate(Tokens statement, Translation translation) throws SQLException {
        Definitions definitions = new Definitions(statement, translation);
        if (statement.at(0, "CREATE") && statement.slice(0, 5).has("TABLE")) {
            return List.of(definitions.createTable());
        }
        return List.of(statement.toString());
    }

    private String createTable() throws SQLException {
        int open = tokens.endOfName(tokens.skip(tokens.find(0, "TABLE") + 1, "IF", "NOT", "EXISTS"));
        if (!tokens.at(open, "(") || tokens.at(open + 1, "SELECT")) {
            return tokens.toString();
        }
        int close = tokens.endOfLevel(open + 1);
        List<Tokens> elements = tokens.slice(open + 1, close).split(",");
        boolean changed = false;
        for (Tokens element : elements) {
            if (!element.get(0).isAny(CONSTRAINTS)) {
                changed |= ColumnDefinitions.translate(element, translation);
            }
        }
        if (changed) {
            tokens.replace(open + 1, close, Nodes.commas(elements));
        }
        return tokens.toString();
    }
}
