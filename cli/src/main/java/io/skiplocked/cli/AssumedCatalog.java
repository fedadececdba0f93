package io.skiplocked.cli;

import io.skiplocked.sql.model.Catalog;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Quoting;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stands in for a server: each table has the key {@code id}, and every column that the statement seems to name. */
final class AssumedCatalog implements Catalog {
    private static final Set<String> BEFORE_COLUMN = Set.of(
            "SELECT",
            "WHERE",
            "AND",
            "OR",
            "ON",
            "SET",
            "BY",
            "OF",
            "RETURNING",
            "MODIFY",
            "COLUMN",
            ",",
            "(",
            ".",
            "=",
            "<",
            ">",
            "+",
            "-",
            ")");
    private static final Set<String> NOT_COLUMNS = Set.of(
            "SELECT",
            "FROM",
            "WHERE",
            "AND",
            "OR",
            "NOT",
            "NULL",
            "EXISTS",
            "CASE",
            "TOP",
            "DISTINCT",
            "ROWNUM",
            "ROWID",
            "SYSDATE",
            "SYSTIMESTAMP",
            "CURRENT_TIMESTAMP",
            "NEXTVAL",
            "CURRVAL",
            "INTERVAL",
            "FOR",
            "ORDER",
            "AS",
            "VALUES",
            "IN",
            "IS",
            "OUTPUT",
            "UPDATE",
            "DELETE",
            "SET",
            "ON",
            "WITH",
            "END",
            "THEN",
            "WHEN",
            "ELSE",
            "LIMIT",
            "FETCH",
            "RETURNING",
            "DESC");

    private final List<ColumnInfo> columns = new ArrayList<>();
    private final List<IndexInfo> keys = new ArrayList<>();

    AssumedCatalog(String sql, Target target) throws SQLException {
        Map<String, String> names = new LinkedHashMap<>(Map.of("ID", target.fold("id")));
        Tokens tokens = Lexer.scan(sql, Quoting.BRACKETS);
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.isIdentifier()
                    && tokens.get(i - 1).isAny(BEFORE_COLUMN)
                    && !token.isAny(NOT_COLUMNS)
                    && !tokens.at(i + 1, "(")
                    && !tokens.at(i + 1, ".")) {
                names.putIfAbsent(token.value.toUpperCase(Locale.ROOT), target.fold(token.identifier()));
            }
        }
        for (String name : names.values()) {
            ColumnInfo key = new ColumnInfo(name, ValueType.INTEGER, "int", Set.of());
            // Whatever the statement joins a table to itself by is taken for a key.
            keys.add(new IndexInfo("PRIMARY", List.of(key), true));
            columns.add(
                    columns.isEmpty()
                            ? key
                            : new ColumnInfo(name, ValueType.UNKNOWN, "text", Set.of(ColumnInfo.Trait.NULLABLE)));
        }
    }

    @Override
    public TableInfo table(@Nullable String schema, String name) {
        return new TableInfo(Objects.toString(schema, ""), name, columns, keys, Set.of());
    }
}
