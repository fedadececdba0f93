package io.skiplocked.database;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.TableInfo;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads SQLite's catalog through its pragmas. */
final class SqliteCatalog extends CatalogReader {
    @Override
    List<Found> find(Connection connection, @Nullable String schema, String name) throws SQLException {
        return Queries.list(
                connection,
                "SELECT schema, name, type FROM pragma_table_list WHERE name = ? COLLATE NOCASE"
                        + " AND schema = COALESCE(?, schema) COLLATE NOCASE ORDER BY schema <> 'temp', schema <> 'main' LIMIT 1",
                row -> new Found(row.getString(1), row.getString(2))
                        .with(TableInfo.Trait.VIEW, row.getString(3).equals("view"))
                        .with(TableInfo.Trait.PER_SESSION, !row.getString(1).equals("main")),
                name,
                schema);
    }

    @Override
    List<ColumnInfo> columns(Connection connection, Found table) throws SQLException {
        return Queries.list(
                connection,
                "SELECT name, type, `notnull` OR pk, hidden FROM pragma_table_xinfo(?, ?) WHERE hidden <> 1",
                row -> new ColumnInfo(
                        row.getString(1),
                        type(row.getString(2)),
                        row.getString(2),
                        traits(!row.getBoolean(3), false, false, row.getInt(4) != 0)),
                table.name,
                table.schema);
    }

    @Override
    List<IndexPart> indexParts(Connection connection, Found table) throws SQLException {
        List<IndexPart> parts = Queries.list(
                connection,
                "SELECT name FROM pragma_table_info(?, ?) WHERE pk > 0 ORDER BY pk",
                row -> new IndexPart(PRIMARY, true, row.getString(1)),
                table.name,
                table.schema);
        parts.addAll(Queries.list(
                connection,
                "SELECT i.name, i.`unique`, c.name FROM pragma_index_list(?, ?) i, pragma_index_info(i.name, ?) c"
                        + " WHERE NOT i.partial ORDER BY i.name, c.seqno",
                row -> new IndexPart(row.getString(1), row.getBoolean(2), row.getString(3)),
                table.name,
                table.schema,
                table.schema));
        return parts;
    }
}
