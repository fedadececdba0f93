package io.skiplocked.sql.definition;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.rule.Mentions;
import io.skiplocked.sql.rule.NameRules;
import io.skiplocked.sql.rule.Rules;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.sf.jsqlparser.statement.Statement;
import org.jspecify.annotations.Nullable;

/** DDL. What it creates keeps the spelling typed, and what exists is found in any case. */
public final class Definitions {
    /** What follows these says only how Oracle or SQL Server stores an object. */
    private static final Set<String> STORAGE = Set.of(
            "TABLESPACE",
            "PCTFREE",
            "STORAGE",
            "LOB",
            "ORGANIZATION",
            "SEGMENT",
            "LOGGING",
            "NOLOGGING",
            "INITRANS",
            "NOCOMPRESS",
            "NOCACHE",
            "ROWDEPENDENCIES",
            "ENABLE",
            "ONLINE",
            "TEXTIMAGE_ON",
            "INCLUDE",
            "PURGE");

    private final Tokens tokens;
    private final Translation translation;

    private Definitions(Tokens tokens, Translation translation) {
        this.tokens = tokens;
        this.translation = translation;
    }

    /** The steps that do on the target what a statement does on its source. */
    public static List<Step> plan(Mentions statement, Ordinary typed) throws SQLException {
        Translation translation = statement.translation;
        if (statement.tokens.at(1, "SEQUENCE")) {
            return List.of(SequenceDefinitions.plan(statement.tokens, translation, typed));
        }
        List<String> statements = statement.tokens.at(0, "ALTER", "TABLE")
                ? AlterTable.translate(statement.tokens, translation)
                : new Definitions(statement.tokens, translation).translate();
        return statements.stream()
                .map(sql -> typed.withSql(translation.spell(sql)))
                .collect(toList());
    }

    private List<String> translate() throws SQLException {
        int kind = tokens.nextAtLevel(0, Set.of("TABLE", "INDEX", "VIEW"));
        int name = Math.max(tokens.skip(kind + 1, "IF", "NOT", "EXISTS"), tokens.skip(kind + 1, "IF", "EXISTS"));
        if (tokens.at(0, "COMMENT") && !translation.target.has(Target.Feature.FETCH_FIRST)) {
            return List.of();
        }
        if (!tokens.at(0, "CREATE")) {
            if (tokens.at(kind, "TABLE") || tokens.at(kind, "VIEW")) {
                respellTable(tokens, name, translation);
                dropStorage(tokens.endOfName(name));
            }
            int cascade = tokens.find(0, "CASCADE", "CONSTRAINTS");
            if (cascade >= 0) {
                tokens.replace(
                        cascade, cascade + 2, translation.target.has(Target.Feature.FETCH_FIRST) ? "CASCADE" : "");
            }
        } else if (tokens.at(kind, "INDEX")) {
            createIndex(kind);
        } else if (kind < tokens.size()) {
            create(tokens.endOfName(name), tokens.at(kind, "TABLE"));
        }
        return List.of(tokens.toString());
    }

    private void createIndex(int kind) throws SQLException {
        int table = tokens.nextAtLevel(kind, Set.of("ON")) + 1;
        respellTable(tokens, table, translation);
        int open = tokens.endOfName(table);
        if (tokens.at(open, "(")) {
            quoteReserved(tokens, open, translation);
            dropStorage(tokens.endOfLevel(open + 1) + 1);
        }
        if (tokens.get(kind - 1).isAny(Set.of("CLUSTERED", "NONCLUSTERED", "BITMAP"))) {
            tokens.remove(kind - 1, kind);
        }
    }

    private void create(int open, boolean table) throws SQLException {
        int query = tokens.nextAtLevel(open, Set.of("AS")) + 1;
        Statement tree = query < tokens.size() ? Parser.tryParse(tokens.slice(query, tokens.size())) : null;
        if (tree != null) {
            String before = tree.toString();
            String after = Rules.translate(Rules.resolveNames(tree, translation), translation)
                    .toString();
            if (!after.equals(before)) {
                tokens.replace(query, tokens.size(), after);
            }
        } else if (table && tokens.at(open, "(") && !tokens.at(open + 1, "LIKE")) {
            int close = tokens.endOfLevel(open + 1);
            dropStorage(close + 1);
            TableElements elements = new TableElements(translation);
            List<Object> all = new ArrayList<>();
            Set<String> key = keyColumns(tokens.slice(open + 1, close));
            for (Tokens element : tokens.slice(open + 1, close).split(",")) {
                if (key.contains(element.get(0).value) || element.has("PRIMARY", "KEY")) {
                    dropNullable(element);
                }
                all.add(elements.translate(element));
            }
            all.addAll(elements.foreignKeys);
            if (!Nodes.commas(all)
                    .equals(Nodes.commas(tokens.slice(open + 1, close).split(",")))) {
                tokens.replace(open, close + 1, "(" + Nodes.commas(all) + ")" + elements.tableOptions);
            }
        }
    }

    private static Set<String> keyColumns(Tokens elements) {
        Set<String> names = new HashSet<>();
        int key = elements.find(0, "PRIMARY", "KEY", "(");
        if (key >= 0) {
            elements.slice(key + 3, elements.endOfLevel(key + 3))
                    .split(",")
                    .forEach(part -> names.add(part.get(0).value));
        }
        return names;
    }

    /** Oracle lets a primary key overrule a column's NULL. MySQL calls it a contradiction. */
    private static void dropNullable(Tokens column) {
        int word = column.nextAtLevel(1, Set.of("NULL"));
        if (word < column.size() && !column.get(word - 1).isAny(Set.of("NOT", "DEFAULT", "SET", "ON"))) {
            column.remove(word, word + 1);
        }
    }

    /** A filtered index's WHERE says more than how it is stored. */
    private void dropStorage(int from) {
        int start = tokens.nextAtLevel(from, STORAGE);
        if (tokens.at(start - 1, "DROP", "STORAGE") || tokens.at(start - 1, "REUSE", "STORAGE")) {
            start--;
        }
        if (translation.source == Source.SQLSERVER) {
            start = Math.min(start, tokens.nextAtLevel(from, Set.of("WITH", "ON")));
        }
        tokens.remove(start, tokens.nextAtLevel(start, Set.of("WHERE")));
    }

    /** Gives the name of a table that exists its stored spelling, and returns that table. */
    static @Nullable TableInfo respellTable(Tokens tokens, int name, Translation translation) throws SQLException {
        int last = tokens.endOfName(name) - 1;
        String typed = tokens.get(last).toString();
        TableInfo table = tokens.get(last).isIdentifier()
                ? translation.table(last > name ? tokens.get(last - 2).toString() : null, typed)
                : null;
        if (table != null && !NameRules.respell(typed, table.name, translation).equals(typed)) {
            tokens.replace(last, last + 1, Neutral.name(table.name));
        }
        return table;
    }

    /** Quotes the names in a list of columns that the target would take for keywords. */
    static void quoteReserved(Tokens tokens, int open, Translation translation) {
        for (int i = open + 1; open >= 0 && i < tokens.endOfLevel(open + 1); i++) {
            if (NameRules.isReservedElsewhere(tokens.get(i).text)
                    && (tokens.at(i - 1, "(") || tokens.at(i - 1, ","))
                    && !tokens.at(i + 1, "(")) {
                tokens.replace(i, i + 1, Neutral.name(translation.target.fold(tokens.get(i).text)));
            }
        }
    }
}
