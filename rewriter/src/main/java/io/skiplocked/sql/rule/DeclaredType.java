package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.target.ColumnType;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source's type name with its size, as the neutral type that holds the same values. */
public final class DeclaredType {
    private static final int MICROSECONDS = 6;
    private static final int DIGITS_OF_INTEGER = 9;
    private static final int DIGITS_OF_BIGINT = 18;

    private static final Map<String, ColumnType> ORACLE = Map.ofEntries(
            Map.entry("VARCHAR2", ColumnType.VARCHAR),
            Map.entry("NVARCHAR2", ColumnType.VARCHAR),
            Map.entry("VARCHAR", ColumnType.VARCHAR),
            Map.entry("CHAR", ColumnType.CHAR),
            Map.entry("NCHAR", ColumnType.CHAR),
            Map.entry("CLOB", ColumnType.CLOB),
            Map.entry("NCLOB", ColumnType.CLOB),
            Map.entry("LONG", ColumnType.CLOB),
            Map.entry("BLOB", ColumnType.BLOB),
            Map.entry("RAW", ColumnType.VARBINARY),
            Map.entry("BINARY_FLOAT", ColumnType.FLOAT),
            Map.entry("BINARY_DOUBLE", ColumnType.DOUBLE),
            Map.entry("FLOAT", ColumnType.DOUBLE));

    private static final Map<String, ColumnType> SQL_SERVER = Map.ofEntries(
            Map.entry("NVARCHAR", ColumnType.VARCHAR),
            Map.entry("VARCHAR", ColumnType.VARCHAR),
            Map.entry("CHAR", ColumnType.CHAR),
            Map.entry("NCHAR", ColumnType.CHAR),
            Map.entry("TEXT", ColumnType.CLOB),
            Map.entry("NTEXT", ColumnType.CLOB),
            Map.entry("XML", ColumnType.CLOB),
            Map.entry("VARBINARY", ColumnType.VARBINARY),
            Map.entry("BINARY", ColumnType.VARBINARY),
            Map.entry("IMAGE", ColumnType.BLOB),
            Map.entry("BIT", ColumnType.SMALLINT),
            Map.entry("TINYINT", ColumnType.SMALLINT),
            Map.entry("SMALLINT", ColumnType.SMALLINT),
            Map.entry("INT", ColumnType.INTEGER),
            Map.entry("INTEGER", ColumnType.INTEGER),
            Map.entry("BIGINT", ColumnType.BIGINT),
            Map.entry("FLOAT", ColumnType.DOUBLE),
            Map.entry("REAL", ColumnType.FLOAT));

    public final ColumnType type;
    public final String size;
    /** The index past the declaration. */
    public final int end;

    private DeclaredType(ColumnType type, String size, int end) {
        this.type = type;
        this.size = size;
        this.end = end;
    }

    /** Reads the type at an index, or returns null if the target can take it as typed. */
    public static @Nullable DeclaredType read(Tokens tokens, int at, Source source) throws SQLException {
        String name = tokens.get(at).isIdentifier() ? tokens.get(at).value.toUpperCase(Locale.ROOT) : "";
        List<String> sizes = new ArrayList<>();
        int end = at + 1;
        if (tokens.at(end, "(")) {
            int close = tokens.endOfLevel(end + 1);
            tokens.slice(end + 1, close).split(",").forEach(size -> sizes.add(size.get(0).value));
            end = close + 1;
        }
        if (sizes.contains("-")
                || name.equals("ROWVERSION")
                || (name.equals("TIMESTAMP") && source == Source.SQLSERVER)) {
            throw Refusal.untranslatable(
                    sizes.contains("-") ? "a negative scale" : "a row version column", "Use an integer column");
        }
        return source == Source.SQLSERVER
                ? sqlServer(name, sizes, end)
                : source == Source.ORACLE ? oracle(name, sizes, tokens, end) : null;
    }

    /** The type that CAST names. A time with an empty size has no time of day. */
    public static @Nullable DeclaredType ofCast(Tokens type, Source source) throws SQLException {
        if (source == Source.SQLSERVER
                && type.size() == 1
                && (type.at(0, "DATE") || type.get(0).value.endsWith("CHAR"))) {
            return type.at(0, "DATE")
                    ? new DeclaredType(ColumnType.TIMESTAMP, "", 1)
                    : new DeclaredType(ColumnType.VARCHAR, "30", 1);
        }
        if (source == Source.ORACLE && (type.at(0, "INT") || type.at(0, "INTEGER") || type.at(0, "SMALLINT"))) {
            return new DeclaredType(ColumnType.BIGINT, "", 1);
        }
        return read(type, 0, source);
    }

    private static @Nullable DeclaredType sqlServer(String name, List<String> sizes, int end) {
        switch (name) {
            case "DATETIME2":
                return new DeclaredType(ColumnType.TIMESTAMP, fraction(sizes), end);
            case "DATETIME":
            case "SMALLDATETIME":
                return new DeclaredType(ColumnType.TIMESTAMP, name.equals("DATETIME") ? "3" : "0", end);
            case "DATETIMEOFFSET":
                return new DeclaredType(ColumnType.TIMESTAMP_WITH_ZONE, fraction(sizes), end);
            case "UNIQUEIDENTIFIER":
                return new DeclaredType(ColumnType.CHAR, "36", end);
            case "MONEY":
                return new DeclaredType(ColumnType.DECIMAL, "19,4", end);
            case "DECIMAL":
            case "NUMERIC":
                return new DeclaredType(ColumnType.DECIMAL, sizes.isEmpty() ? "18" : String.join(",", sizes), end);
            default:
                ColumnType type = SQL_SERVER.get(name);
                if (sizes.contains("MAX")) {
                    return new DeclaredType(type == ColumnType.VARBINARY ? ColumnType.BLOB : ColumnType.CLOB, "", end);
                }
                return type == null ? null : new DeclaredType(type, sizes.isEmpty() ? "1" : sizes.get(0), end);
        }
    }

    private static @Nullable DeclaredType oracle(String name, List<String> sizes, Tokens tokens, int end) {
        switch (name) {
            case "NUMBER":
                return number(sizes, end);
            case "DATE":
                return new DeclaredType(ColumnType.TIMESTAMP, "0", end);
            case "TIMESTAMP":
                int zoned = Math.max(
                        tokens.skip(end, "WITH", "TIME", "ZONE"), tokens.skip(end, "WITH", "LOCAL", "TIME", "ZONE"));
                return new DeclaredType(
                        zoned > end ? ColumnType.TIMESTAMP_WITH_ZONE : ColumnType.TIMESTAMP, fraction(sizes), zoned);
            default:
                if (name.equals("LONG") && tokens.at(end, "RAW")) {
                    return new DeclaredType(ColumnType.BLOB, "", end + 1);
                }
                ColumnType type = ORACLE.get(name);
                boolean sized = !sizes.isEmpty() || (type != ColumnType.VARCHAR && !tokens.at(end, "VARYING"));
                return type == null || !sized || tokens.at(end, "CHARACTER", "SET") || tokens.at(end, "COLLATE")
                        ? null
                        : new DeclaredType(type, sizes.isEmpty() ? "1" : sizes.get(0), end);
        }
    }

    private static DeclaredType number(List<String> sizes, int end) {
        if (sizes.isEmpty()) {
            return new DeclaredType(ColumnType.NUMBER, "", end);
        }
        int digits = sizes.get(0).matches("\\d{1,2}") ? Integer.parseInt(sizes.get(0)) : 38;
        String scale = sizes.size() > 1 ? sizes.get(1) : "0";
        if (scale.equals("0") && digits <= DIGITS_OF_BIGINT) {
            return new DeclaredType(digits <= DIGITS_OF_INTEGER ? ColumnType.INTEGER : ColumnType.BIGINT, "", end);
        }
        return new DeclaredType(ColumnType.DECIMAL, digits + "," + scale, end);
    }

    /** No target but H2 keeps more than microseconds. */
    private static String fraction(List<String> sizes) {
        boolean given = !sizes.isEmpty() && sizes.get(0).matches("\\d");
        return Integer.toString(given ? Math.min(MICROSECONDS, Integer.parseInt(sizes.get(0))) : MICROSECONDS);
    }
}
