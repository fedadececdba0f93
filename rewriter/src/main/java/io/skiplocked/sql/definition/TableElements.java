package io.skiplocked.sql.definition;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.rule.DeclaredType;
import io.skiplocked.sql.rule.NameRules;
import io.skiplocked.sql.rule.Rules;
import io.skiplocked.sql.target.ColumnType;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.statement.select.PlainSelect;

/** The columns and constraints of one CREATE or ALTER TABLE. */
final class TableElements {
    private static final Set<String> CONSTRAINTS =
            Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "INDEX", "FULLTEXT");
    private static final Set<String> OPTIONS = Set.of(
            "NOT",
            "NULL",
            "PRIMARY",
            "UNIQUE",
            "CHECK",
            "REFERENCES",
            "CONSTRAINT",
            "ENABLE",
            "IDENTITY",
            "GENERATED",
            "COLLATE",
            "DEFAULT",
            "COMMENT",
            "ON");
    private static final Set<String> NOISE = Set.of("ENABLE", "VALIDATE", "CLUSTERED", "NONCLUSTERED", "ROWGUIDCOL");
    private static final Map<String, Operation> CLOCKS = Map.of(
            "SYSDATE",
            Operation.DEFAULT_NOW_SECONDS,
            "CURRENT_DATE",
            Operation.DEFAULT_NOW_SECONDS,
            "SYSTIMESTAMP",
            Operation.DEFAULT_NOW,
            "CURRENT_TIMESTAMP",
            Operation.DEFAULT_NOW,
            "LOCALTIMESTAMP",
            Operation.DEFAULT_NOW,
            "GETDATE",
            Operation.DEFAULT_NOW,
            "SYSDATETIME",
            Operation.DEFAULT_NOW,
            "SYSDATETIMEOFFSET",
            Operation.DEFAULT_NOW,
            "GETUTCDATE",
            Operation.DEFAULT_UTC_NOW,
            "SYSUTCDATETIME",
            Operation.DEFAULT_UTC_NOW);

    /** MySQL ignores a reference that is written with its column, so it moves here. */
    final List<String> foreignKeys = new ArrayList<>();
    /** MySQL takes the first value of an identity as an option of the table. */
    String tableOptions = "";

    private final Translation translation;
    private final Target target;

    TableElements(Translation translation) {
        this.translation = translation;
        this.target = translation.target;
    }

    static boolean isConstraint(Tokens element) {
        return element.get(0).isAny(CONSTRAINTS);
    }

    /** Translates a column or a constraint in place. */
    Tokens translate(Tokens element) throws SQLException {
        for (int i = 1; i < element.size(); i++) {
            if (element.get(i).isAny(NOISE)) {
                element.remove(i, i-- + 1);
            } else if (element.at(i, "USING", "INDEX")
                    || element.at(i, "WITH", "(")
                    || (element.at(i, "ON") && element.get(i + 1).kind == Token.Kind.NAME)) {
                element.remove(i, element.size());
            } else if (element.at(i, "REFERENCES")) {
                TableInfo parent = Definitions.respellTable(element, i + 1, translation);
                IndexInfo key = parent == null ? null : parent.key();
                // MySQL does not take the key for granted.
                if (key != null && !element.at(element.endOfName(i + 1), "(")) {
                    element.insert(
                            element.endOfName(i + 1),
                            key.columns.stream()
                                    .map(part -> Neutral.name(part.name))
                                    .collect(joining(", ", "(", ")")));
                }
            }
        }
        if (isConstraint(element)) {
            Definitions.quoteReserved(element, element.find(0, "("), translation);
        } else {
            column(element);
        }
        return element;
    }

    private void column(Tokens column) throws SQLException {
        if (NameRules.isReservedElsewhere(column.get(0).text)) {
            column.replace(0, 1, Neutral.name(target.fold(column.get(0).text)));
        }
        DeclaredType type = column.get(1).isAny(OPTIONS) ? null : DeclaredType.read(column, 1, translation.source);
        boolean counted = column.has("IDENTITY");
        if (type != null) {
            // Only an integer can count by itself, and in SQLite only one of this very name.
            ColumnType declared = !counted
                    ? type.type
                    : target.has(Target.Feature.UNTYPED_TIMES) || type.type == ColumnType.INTEGER
                            ? ColumnType.INTEGER
                            : ColumnType.BIGINT;
            column.replace(1, type.end, target.type(declared, type.size, translation.source == Source.ORACLE));
        }
        if (counted) {
            identity(column);
        }
        int value = column.nextAtLevel(1, Set.of("DEFAULT")) + 1;
        if (value < column.size() && !column.at(value, "AS")) {
            int end = column.nextAtLevel(
                    value + 1 + (column.at(value, "(") ? column.endOfLevel(value + 1) - value : 0), OPTIONS);
            column.replace(value, end, defaultValue(column.slice(value, end), type == null ? "0" : type.size));
        }
        if (target.has(Target.Feature.INNODB)) {
            moveConstraints(column);
        }
    }

    private void identity(Tokens column) throws SQLException {
        int word = column.find(0, "IDENTITY");
        int start = column.has("GENERATED") ? column.find(0, "GENERATED") : word;
        int end = column.at(word + 1, "(") ? column.endOfLevel(word + 2) + 1 : word + 1;
        Tokens options = column.slice(word + 1, end);
        boolean worded = start < word;
        String first = worded ? after(options, "START", "WITH") : options.size() > 0 ? options.get(1).text : "1";
        String step = worded ? after(options, "INCREMENT", "BY") : options.size() > 0 ? options.get(3).text : "1";
        String identity = target.identity(first, step);
        if (identity == null || (identity.isEmpty() && !column.has("PRIMARY"))) {
            throw Refusal.untranslatable(
                    "this identity column on " + target.name,
                    "Let it be the PRIMARY KEY and count from 1 by 1, or use a sequence");
        }
        tableOptions = target.has(Target.Feature.INNODB) && !first.equals("1") ? " AUTO_INCREMENT = " + first : "";
        column.replace(start, end, identity);
    }

    private static String after(Tokens options, String... words) {
        return options.has(words) ? options.get(options.find(0, words) + words.length).text : "1";
    }

    /** A default for a column of that precision, in the target's words. */
    String defaultValue(Tokens typed, String precision) throws SQLException {
        Tokens value = typed;
        while (value.at(0, "(") && value.endOfLevel(1) == value.size() - 1) {
            value = value.slice(1, value.size() - 1);
        }
        Operation clock = value.at(0, "SYS_EXTRACT_UTC", "(", "SYSTIMESTAMP")
                ? Operation.DEFAULT_UTC_NOW
                : value.get(0).kind == Token.Kind.WORD
                                && (value.size() == 1 || (value.last().is(")") && value.size() <= 4))
                        ? CLOCKS.get(value.get(0).value)
                        : null;
        if (clock != null) {
            return translation
                    .spell(
                            "this default",
                            clock,
                            ValueType.TIME,
                            Spelled.verbatim(precision.matches("\\d") ? precision : "0"))
                    .toString();
        }
        if (value.at(0, "ON")
                || (target.template(Operation.NEXT_VALUE) == null
                        && (value.has("NEXTVAL") || value.has("NEXT", "VALUE")))) {
            throw Refusal.untranslatable(
                    value.at(0, "ON") ? "DEFAULT ON NULL" : "a sequence as a default on " + target.name,
                    "Give the value in the INSERT, or use an identity column");
        }
        PlainSelect query = Rules.translate(Parser.select("SELECT " + value), translation);
        Expression translated = query.getSelectItem(0).getExpression();
        boolean literal = !(translated instanceof Spelled
                || translated instanceof Function
                || translated instanceof BinaryExpression);
        return literal ? translated.toString() : "(" + translated + ")";
    }

    /** MySQL takes no name for a constraint that is written with its column, and no reference. */
    private void moveConstraints(Tokens column) {
        for (int i = 1; i < column.size(); i++) {
            boolean named = column.at(i, "CONSTRAINT");
            int start = column.skip(named ? i + 2 : i, "FOREIGN", "KEY");
            if (column.at(start, "REFERENCES")) {
                int end = column.endOfName(start + 1);
                end = column.at(end, "(") ? column.endOfLevel(end + 1) + 1 : end;
                while (column.at(end, "ON")) {
                    end += column.at(end + 2, "SET") || column.at(end + 2, "NO") ? 4 : 3;
                }
                foreignKeys.add((named ? column.slice(i, i + 2) + " " : "") + "FOREIGN KEY (" + column.get(0) + ") "
                        + column.slice(start, end));
                column.remove(i--, end);
            } else if (named) {
                column.remove(i, i-- + 2);
            }
        }
    }
}
