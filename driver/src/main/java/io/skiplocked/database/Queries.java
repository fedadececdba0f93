package io.skiplocked.database;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the driver's own short statements. */
public final class Queries {
    /** Reads the current row. */
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private Queries() {}

    public static PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        return unlimited(connection.prepareStatement(sql));
    }

    /** Connector/J's maxRows property limits every new statement, and a scan that it cut short would look complete. */
    public static <T extends Statement> T unlimited(T statement) throws SQLException {
        statement.setMaxRows(0);
        return statement;
    }

    public static <T> List<T> list(Connection connection, String sql, Reader<T> reader, @Nullable Object... arguments)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql)) {
            bind(statement, arguments);
            return all(statement.executeQuery(), reader);
        }
    }

    /** The first column of the only row. */
    public static @Nullable String text(Connection connection, String sql) throws SQLException {
        return list(connection, sql, row -> row.getString(1)).get(0);
    }

    /** Reads every row, and closes the result. */
    public static <T> List<T> all(ResultSet result, Reader<T> reader) throws SQLException {
        try (ResultSet rows = result) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
                values.add(reader.read(rows));
            }
            return values;
        }
    }

    /** Every value of the current row as text; bytes in hexadecimal. */
    public static List<String> texts(ResultSet row) throws SQLException {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            Object value = row.getObject(i);
            byte[] bytes = value instanceof byte[] ? (byte[]) value : null;
            values.add(
                    bytes == null
                            ? row.getString(i)
                            : IntStream.range(0, bytes.length)
                                    .mapToObj(at -> String.format("%02x", bytes[at]))
                                    .collect(joining("", "0x", "")));
        }
        return values;
    }

    /** Returns the update count. */
    public static int run(Connection connection, String sql, @Nullable Object... arguments) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql)) {
            bind(statement, arguments);
            statement.execute();
            return statement.getUpdateCount();
        }
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] arguments) throws SQLException {
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
    }
}
