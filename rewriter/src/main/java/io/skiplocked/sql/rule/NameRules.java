package io.skiplocked.sql.rule;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Sources ignore the case of names, and mean {@code "JOBS"} to be the same table as {@code jobs}. */
public final class NameRules {
    /** Words that a source allows as a column's name, and that some target reserves. */
    private static final Set<String> RESERVED_ELSEWHERE = Set.of(
            "CHANGE",
            "CONDITION",
            "DATABASE",
            "DAY",
            "DELAYED",
            "EMPTY",
            "FORCE",
            "FUNCTION",
            "GROUPS",
            "HOUR",
            "IGNORE",
            "KEY",
            "KEYS",
            "KILL",
            "LAG",
            "LEAD",
            "LINES",
            "LOAD",
            "MATCH",
            "MINUTE",
            "MONTH",
            "PURGE",
            "RANGE",
            "RANK",
            "READ",
            "RELEASE",
            "REPEAT",
            "REQUIRE",
            "SCHEMA",
            "SECOND",
            "SHOW",
            "SIGNAL",
            "SQL",
            "SYSTEM",
            "USAGE",
            "VALUE",
            "WINDOW",
            "WRITE",
            "YEAR");

    static final List<Rule> RULES = List.of(
            Rule.onSign(NameRules::showsMisspelling, Table.class, NameRules::table),
            Rule.onSign(NameRules::showsQuoting, Column.class, NameRules::column),
            Rule.onSign(NameRules::showsQualifierInOtherCase, AllTableColumns.class, (all, scope) -> {
                qualify(all.getTable(), scope);
                return null;
            }));

    private NameRules() {}

    private static @Nullable Object table(Table table, Scope scope) throws SQLException {
        WithItem<?> common = scope.commonTable(table);
        TableInfo info = common == null ? scope.translation.table(table.getSchemaName(), table.getName()) : null;
        if (info != null) {
            table.setName(respell(table.getName(), info.name, scope.translation));
            if (table.getSchemaName() != null) {
                table.setSchemaName(respell(table.getSchemaName(), info.schema, scope.translation));
            }
        } else if (common != null) {
            table.setName(respell(table.getName(), scope.translation.stored(common.getAliasName()), scope.translation));
        }
        return null;
    }

    private static @Nullable Object column(Column column, Scope scope) throws SQLException {
        qualify(column.getTable(), scope);
        ColumnInfo info = scope.column(column);
        if (info != null && isReservedElsewhere(column.getColumnName())) {
            column.setColumnName(Neutral.name(info.name));
        } else if (info != null && !scope.translation.target.has(Target.Feature.CASE_SENSITIVE_TABLES)) {
            column.setColumnName(respell(column.getColumnName(), info.name, scope.translation));
        }
        return null;
    }

    private static void qualify(@Nullable Table qualifier, Scope scope) throws SQLException {
        Relation relation = qualifier == null || qualifier.getName() == null ? null : scope.named(qualifier.getName());
        if (qualifier != null && relation != null) {
            boolean byTableName = relation.table != null && relation.item.getAlias() == null;
            String stored =
                    byTableName ? requireNonNull(relation.table).name : scope.translation.stored(relation.alias());
            qualifier.setName(respell(qualifier.getName(), stored, scope.translation));
        }
    }

    public static boolean isReservedElsewhere(String name) {
        return RESERVED_ELSEWHERE.contains(name.toUpperCase(Locale.ROOT));
    }

    /** The name as typed if the target finds it so, else its stored spelling. */
    public static String respell(String typed, String stored, Translation translation) {
        return translation.stored(typed).equals(stored) ? typed : Neutral.name(stored);
    }

    private static boolean showsMisspelling(Mentions statement) throws SQLException {
        for (Map.Entry<Token, TableInfo> table : statement.tables().entrySet()) {
            if (!statement.translation.stored(table.getKey().toString()).equals(table.getValue().name)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a name is quoted, or would have to be. */
    private static boolean showsQuoting(Mentions statement) throws SQLException {
        Target target = statement.translation.target;
        return statement.tokens.count(Token.Kind.NAME) > 0
                || statement.mentionsColumn(column -> isReservedElsewhere(column.name)
                        || !target.fold(column.name).equals(column.name));
    }

    private static boolean showsQualifierInOtherCase(Mentions statement) {
        Tokens tokens = statement.tokens;
        if (!statement.targetHas(Target.Feature.CASE_SENSITIVE_TABLES) || !tokens.has(".")) {
            return false;
        }
        Map<String, String> qualifiers = new HashMap<>();
        for (int dot = tokens.find(0, "."); dot >= 0; dot = tokens.find(dot + 1, ".")) {
            qualifiers.put(tokens.get(dot - 1).value, tokens.get(dot - 1).text);
        }
        for (Token token : tokens) {
            if (token.kind == Token.Kind.WORD
                    && !qualifiers.getOrDefault(token.value, token.text).equals(token.text)) {
                return true;
            }
        }
        return false;
    }
}
