package io.skiplocked.sql.definition;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE's ADD, MODIFY and RENAME COLUMN, as one statement of the target for each column. */
final class AlterTable {
    private final Translation translation;
    private final @Nullable TableInfo table;
    private final String prefix;
    private final TableElements elements;
    private final boolean mySql;

    private AlterTable(Translation translation, @Nullable TableInfo table, String prefix) {
        this.translation = translation;
        this.table = table;
        this.prefix = prefix;
        this.elements = new TableElements(translation);
        this.mySql = translation.target.has(Target.Feature.INNODB);
    }

    static List<String> translate(Tokens tokens, Translation translation) throws SQLException {
        int name = tokens.skip(2, "IF", "EXISTS");
        TableInfo table = Definitions.respellTable(tokens, name, translation);
        int verb = tokens.skip(tokens.endOfName(name), "WITH", "CHECK");
        AlterTable alter = new AlterTable(translation, table, tokens.slice(0, tokens.endOfName(name)) + " ");
        int start = tokens.skip(verb + 1, "COLUMN");
        boolean listed = tokens.at(start, "(") && tokens.endOfLevel(start + 1) == tokens.size() - 1;
        List<Tokens> parts =
                (listed ? tokens.slice(start + 1, tokens.size() - 1) : tokens.slice(start, tokens.size())).split(",");
        // Several actions in one statement are the target's own syntax.
        if (parts.stream()
                        .skip(1)
                        .anyMatch(part -> part.get(0).isAny(Set.of("ADD", "DROP", "MODIFY", "ALTER", "CHANGE")))
                || tokens.at(start, "IF")) {
            return List.of(tokens.toString());
        }
        boolean modifies = tokens.at(verb, "MODIFY")
                || (tokens.at(verb, "ALTER", "COLUMN") && translation.source == Source.SQLSERVER);
        List<String> actions = new ArrayList<>();
        for (Tokens part : parts) {
            if (tokens.at(verb, "ADD")) {
                actions.add("ADD " + alter.elements.translate(part));
            } else if (modifies) {
                actions.addAll(alter.modify(part));
            } else if (tokens.at(verb, "RENAME", "COLUMN")) {
                actions.add(alter.rename(part.get(0), part.last()));
            } else if (tokens.at(verb, "DROP") && (listed || tokens.at(verb + 1, "COLUMN"))) {
                actions.add("DROP COLUMN " + part);
            } else {
                return List.of(tokens.toString());
            }
        }
        alter.elements.foreignKeys.forEach(key -> actions.add("ADD " + key));
        return alter.mySql
                ? List.of(alter.prefix + Nodes.commas(actions))
                : actions.stream().map(action -> alter.prefix + action).collect(toList());
    }

    /** Oracle changes only what the statement names. MySQL wants the whole column again. */
    private List<String> modify(Tokens typed) throws SQLException {
        ColumnInfo column = column(typed.get(0));
        String name = Neutral.name(column.name);
        Tokens changed = elements.translate(typed);
        int value = changed.nextAtLevel(1, Set.of("DEFAULT"));
        int nullability = changed.at(changed.size() - 2, "NOT")
                ? changed.size() - 2
                : changed.last().is("NULL") && value != changed.size() - 2 ? changed.size() - 1 : changed.size();
        String type = changed.slice(1, Math.min(value, nullability)).toString();
        String byDefault = changed.slice(value, Math.max(value, nullability)).toString();
        boolean saysNulls = nullability < changed.size() || translation.source == Source.SQLSERVER;
        boolean nullable = saysNulls ? !changed.at(nullability, "NOT") : column.is(ColumnInfo.Trait.NULLABLE);
        if (mySql) {
            return List.of("MODIFY " + name + " " + whole(column, type, byDefault, nullable));
        }
        List<String> actions = new ArrayList<>();
        actions.addAll(type.isEmpty() ? List.of() : List.of("SET DATA TYPE " + type));
        actions.addAll(byDefault.isEmpty() ? List.of() : List.of("SET " + byDefault));
        actions.addAll(saysNulls ? List.of(nullable ? "DROP NOT NULL" : "SET NOT NULL") : List.of());
        return actions.stream()
                .map(action -> "ALTER COLUMN " + name + " " + action)
                .collect(toList());
    }

    private String rename(Token from, Token to) throws SQLException {
        ColumnInfo column = column(from);
        return mySql
                ? "CHANGE " + Neutral.name(column.name) + " " + to + " "
                        + whole(column, "", "", column.is(ColumnInfo.Trait.NULLABLE))
                : "RENAME COLUMN " + Neutral.name(column.name) + " TO " + to;
    }

    private static String whole(ColumnInfo column, String type, String byDefault, boolean nullable)
            throws SQLException {
        if (column.is(ColumnInfo.Trait.GENERATED)) {
            throw Refusal.untranslatable(
                    "a change of the computed column " + column.name, "Use the target's own ALTER TABLE");
        }
        return (type.isEmpty() ? column.declaration.type : type) + (nullable ? " NULL " : " NOT NULL ")
                + (byDefault.isEmpty() ? column.declaration.byDefault : byDefault) + " " + column.declaration.rest;
    }

    private ColumnInfo column(Token name) throws SQLException {
        ColumnInfo column = table == null ? null : table.column(name.identifier());
        if (column == null) {
            throw Refusal.of("there is no column " + name.identifier() + " to alter", "Check its name and its table's");
        }
        return column;
    }
}
