package io.skiplocked.database;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a table's columns and indexes through JDBC metadata. */
public class CatalogReader {
    /** A table that has been found, but not yet read. */
    static final class Found {
        final String schema;
        final String name;
        final Set<TableInfo.Trait> traits = EnumSet.noneOf(TableInfo.Trait.class);

        Found(@Nullable String schema, String name) {
            this.schema = Objects.toString(schema, "");
            this.name = name;
        }

        Found with(TableInfo.Trait trait, boolean present) {
            if (present) {
                traits.add(trait);
            }
            return this;
        }
    }

    /** One column of one index. A null column is an expression, or marks a partial index. */
    static final class IndexPart {
        final String index;
        final boolean unique;
        final @Nullable String column;

        IndexPart(@Nullable String index, boolean unique, @Nullable String column) {
            this.index = Objects.toString(index, "");
            this.unique = unique;
            this.column = column;
        }
    }

    static final String PRIMARY = "PRIMARY";

    /** See {@link Catalog#table}. */
    public final @Nullable TableInfo table(Connection connection, @Nullable String schema, String name)
            throws SQLException {
        List<Found> alike = find(connection, schema, name);
        Found table = alike.stream()
                .filter(found -> found.name.equals(name))
                .findFirst()
                .orElse(alike.size() == 1 ? alike.get(0) : null);
        if (table == null) {
            return null;
        }
        List<ColumnInfo> columns = columns(connection, table);
        return new TableInfo(
                table.schema, table.name, columns, indexes(indexParts(connection, table), columns), table.traits);
    }

    /** The tables of that name in any case. */
    List<Found> find(Connection connection, @Nullable String schema, String name) throws SQLException {
        String wanted = schema == null ? connection.getSchema() : schema;
        DatabaseMetaData metaData = connection.getMetaData();
        Queries.Reader<Found> reader = row -> new Found(row.getString("TABLE_SCHEM"), row.getString("TABLE_NAME"))
                .with(TableInfo.Trait.VIEW, row.getString("TABLE_TYPE").contains("VIEW"))
                .with(TableInfo.Trait.PER_SESSION, row.getString("TABLE_TYPE").contains("TEMPORARY"));
        List<Found> found =
                Queries.all(metaData.getTables(null, pattern(metaData, wanted), pattern(metaData, name), null), reader);
        if (found.isEmpty()) {
            found = Queries.all(metaData.getTables(null, pattern(metaData, wanted), "%", null), reader);
        }
        found.removeIf(table -> !table.name.equalsIgnoreCase(name));
        return found;
    }

    List<ColumnInfo> columns(Connection connection, Found table) throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();
        return Queries.all(
                metaData.getColumns(null, pattern(metaData, table.schema), pattern(metaData, table.name), "%"),
                row -> new ColumnInfo(
                        row.getString("COLUMN_NAME"),
                        type(row.getInt("DATA_TYPE")),
                        row.getString("TYPE_NAME"),
                        traits(row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls, false, false, false)));
    }

    /** The names of a schema's tables that have a column of that spelling. */
    public List<String> tablesWith(Connection connection, String schema, String column) throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();
        return Queries.all(
                metaData.getColumns(null, pattern(metaData, schema), "%", pattern(metaData, column)),
                row -> row.getString("TABLE_NAME"));
    }

    static Set<ColumnInfo.Trait> traits(boolean nullable, boolean invisible, boolean selfUpdating, boolean generated) {
        Map<ColumnInfo.Trait, Boolean> present = Map.of(
                ColumnInfo.Trait.NULLABLE,
                nullable,
                ColumnInfo.Trait.INVISIBLE,
                invisible,
                ColumnInfo.Trait.SELF_UPDATING,
                selfUpdating,
                ColumnInfo.Trait.GENERATED,
                generated);
        return present.keySet().stream().filter(present::get).collect(Collectors.toCollection(HashSet::new));
    }

    /** The parts of every index, in order, with the primary key's first. */
    List<IndexPart> indexParts(Connection connection, Found table) throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();
        String schema = table.schema.isEmpty() ? null : table.schema;
        Map<Integer, IndexPart> primary = new TreeMap<>();
        Queries.all(
                metaData.getPrimaryKeys(null, schema, table.name),
                row -> primary.put(row.getInt("KEY_SEQ"), new IndexPart(PRIMARY, true, row.getString("COLUMN_NAME"))));
        List<IndexPart> parts = new ArrayList<>(primary.values());
        parts.addAll(Queries.all(
                metaData.getIndexInfo(null, schema, table.name, false, true),
                row -> new IndexPart(
                        row.getString("INDEX_NAME"),
                        !row.getBoolean("NON_UNIQUE"),
                        row.getString("FILTER_CONDITION") == null ? row.getString("COLUMN_NAME") : null)));
        return parts;
    }

    private static List<IndexInfo> indexes(List<IndexPart> parts, List<ColumnInfo> columns) {
        Map<String, List<IndexPart>> byIndex =
                parts.stream().collect(Collectors.groupingBy(part -> part.index, LinkedHashMap::new, toList()));
        List<IndexInfo> indexes = new ArrayList<>();
        byIndex.forEach((name, own) -> {
            List<ColumnInfo> indexed = own.stream()
                    .flatMap(part -> columns.stream().filter(column -> column.name.equals(part.column)))
                    .collect(toList());
            if (indexed.size() == own.size()) {
                indexes.add(new IndexInfo(name, indexed, own.get(0).unique));
            }
        });
        return indexes;
    }

    private static @Nullable String pattern(DatabaseMetaData metaData, @Nullable String name) throws SQLException {
        String escape = metaData.getSearchStringEscape();
        return name == null || name.isEmpty()
                ? null
                : name.replace(escape, escape + escape)
                        .replace("_", escape + "_")
                        .replace("%", escape + "%");
    }

    private static ValueType type(int jdbcType) {
        switch (jdbcType) {
            case Types.TINYINT:
            case Types.SMALLINT:
            case Types.INTEGER:
            case Types.BIGINT:
                return ValueType.INTEGER;
            case Types.DECIMAL:
            case Types.NUMERIC:
                return ValueType.DECIMAL;
            case Types.REAL:
            case Types.FLOAT:
            case Types.DOUBLE:
                return ValueType.FLOAT;
            case Types.CHAR:
            case Types.VARCHAR:
            case Types.LONGVARCHAR:
            case Types.CLOB:
            case Types.NCHAR:
            case Types.NVARCHAR:
            case Types.LONGNVARCHAR:
            case Types.NCLOB:
                return ValueType.TEXT;
            case Types.BINARY:
            case Types.VARBINARY:
            case Types.LONGVARBINARY:
            case Types.BLOB:
                return ValueType.BINARY;
            case Types.DATE:
            case Types.TIMESTAMP:
            case Types.TIMESTAMP_WITH_TIMEZONE:
                return ValueType.TIME;
            default:
                return ValueType.UNKNOWN;
        }
    }

    /** The kind of value behind a type name of MySQL, SQLite or H2. */
    static ValueType type(String declared) {
        String name = declared.toLowerCase(Locale.ROOT).replaceFirst("[ (].*", "");
        if (name.matches("(tiny|small|medium|big)?int(eger)?")) {
            return ValueType.INTEGER;
        }
        if (name.matches("decimal|decfloat|numeric|number")) {
            return ValueType.DECIMAL;
        }
        if (name.matches("float|double|real")) {
            return ValueType.FLOAT;
        }
        if (name.matches("date|datetime|timestamp")) {
            return ValueType.TIME;
        }
        if (name.matches(".*(char|text|clob).*|enum|set")) {
            return ValueType.TEXT;
        }
        return name.matches(".*(binary|blob)") ? ValueType.BINARY : ValueType.UNKNOWN;
    }
}
