package io.skiplocked.database;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads MySQL's catalog with SHOW, which also sees temporary tables and invisible columns. */
final class MySqlCatalog extends CatalogReader {
    private static final String TABLES =
            "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, ENGINE FROM information_schema.TABLES WHERE ";

    private final Target target;

    MySqlCatalog(Target target) {
        this.target = target;
    }

    @Override
    List<Found> find(Connection connection, @Nullable String schema, String name) throws SQLException {
        Queries.Reader<Found> reader = row -> new Found(row.getString(1), row.getString(2))
                .with(TableInfo.Trait.VIEW, row.getString(3).contains("VIEW"))
                .with(TableInfo.Trait.NO_TRANSACTIONS, !"InnoDB".equalsIgnoreCase(row.getString(4)));
        String in = schema == null ? Queries.text(connection, "SELECT DATABASE()") : schema;
        List<Found> found = Queries.list(connection, TABLES + "TABLE_SCHEMA = ? AND TABLE_NAME = ?", reader, in, name);
        if (!found.isEmpty() || in == null) {
            return found;
        }
        if (isTemporary(connection, new Found(in, name))) {
            return List.of(new Found(in, name).with(TableInfo.Trait.PER_SESSION, true));
        }
        String sameSchema = schema == null ? "TABLE_SCHEMA = ?" : "LOWER(TABLE_SCHEMA) = LOWER(?)";
        return Queries.list(connection, TABLES + sameSchema + " AND LOWER(TABLE_NAME) = LOWER(?)", reader, in, name);
    }

    @Override
    public List<String> tablesWith(Connection connection, String schema, String column) throws SQLException {
        return Queries.list(
                connection,
                "SELECT TABLE_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND COLUMN_NAME = ?",
                row -> row.getString(1),
                schema,
                column);
    }

    private boolean isTemporary(Connection connection, Found table) throws SQLException {
        try {
            return !columns(connection, table).isEmpty();
        } catch (SQLException e) {
            if (Objects.toString(e.getSQLState(), "").startsWith("42")) {
                return false;
            }
            throw e;
        }
    }

    @Override
    List<ColumnInfo> columns(Connection connection, Found table) throws SQLException {
        return show(connection, "FULL COLUMNS", table, row -> {
            String extra = Objects.toString(row.getString("Extra"), "").toUpperCase(Locale.ROOT);
            Set<ColumnInfo.Trait> traits = traits(
                    "YES".equals(row.getString("Null")),
                    extra.contains("INVISIBLE"),
                    extra.contains("ON UPDATE"),
                    extra.matches(".*(VIRTUAL|STORED|PERSISTENT).*"));
            traits.addAll(extra.contains("AUTO_INCREMENT") ? Set.of(ColumnInfo.Trait.COUNTED) : Set.of());
            return new ColumnInfo(
                    row.getString("Field"),
                    type(row.getString("Type")),
                    row.getString("Type"),
                    traits,
                    declaration(row, extra));
        });
    }

    private ColumnInfo.Declaration declaration(ResultSet column, String extra) throws SQLException {
        String collation = column.getString("Collation");
        String value = column.getString("Default");
        boolean computed = value != null
                && (extra.contains("DEFAULT_GENERATED")
                        || value.matches("(?i)current_timestamp.*|\\w+\\(.*\\)|b'[01]*'"));
        String byDefault = value == null
                ? ""
                : "DEFAULT "
                        + (!computed
                                ? Neutral.literal(value)
                                : value.matches("(?i)current_timestamp.*|b'.*") ? value : "(" + value + ")");
        String comment = column.getString("Comment");
        return new ColumnInfo.Declaration(
                Lexer.scan(column.getString("Type"), target.quoting()) + Nodes.clause("COLLATE", collation),
                byDefault,
                extra.replace("DEFAULT_GENERATED", "").replace(",", "")
                        + (comment.isEmpty() ? "" : " COMMENT " + Neutral.literal(comment)));
    }

    /** MariaDB's hashed unique indexes cannot be searched, and MySQL's invisible ones cannot be forced. */
    @Override
    List<IndexPart> indexParts(Connection connection, Found table) throws SQLException {
        return show(connection, "INDEX", table, row -> {
            boolean hidden = false;
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                String label = row.getMetaData().getColumnLabel(i);
                hidden |= (label.equals("Visible") && "NO".equals(row.getString(i)))
                        || (label.equals("Ignored") && "YES".equals(row.getString(i)));
            }
            boolean usable = !hidden && "BTREE".equals(row.getString("Index_type"));
            return new IndexPart(
                    row.getString("Key_name"),
                    row.getInt("Non_unique") == 0,
                    usable ? row.getString("Column_name") : null);
        });
    }

    private <T> List<T> show(Connection connection, String what, Found table, Queries.Reader<T> reader)
            throws SQLException {
        try (Statement statement = Queries.unlimited(connection.createStatement())) {
            statement.setEscapeProcessing(false);
            return Queries.all(
                    statement.executeQuery(
                            "SHOW " + what + " FROM " + target.quote(table.schema) + "." + target.quote(table.name)),
                    reader);
        }
    }
}
