package io.skiplocked.connection;

import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.TableInfo;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that identify a row, or one row of each table of a join. */
public final class Key {
    private final @Nullable Object[] values;
    private final int hash;

    private Key(@Nullable Object[] values) {
        this.values = values;
        this.hash = Arrays.deepHashCode(values);
    }

    /** Reads so many columns of the current row. */
    public static Key read(ResultSet row, int firstColumn, int width) throws SQLException {
        @Nullable Object[] values = new Object[width];
        for (int i = 0; i < width; i++) {
            values[i] = normalized(row.getObject(firstColumn + i));
        }
        return new Key(values);
    }

    /** The key among values that have been read, of which it is the last so many. */
    static Key ofLast(List<@Nullable Object> row, int width) {
        return new Key(row.subList(row.size() - width, row.size()).stream()
                .map(Key::normalized)
                .toArray());
    }

    /** Drivers differ in the class that they choose for a whole number. */
    private static @Nullable Object normalized(@Nullable Object value) {
        if (value instanceof BigInteger) {
            return ((BigInteger) value).bitLength() < Long.SIZE
                    ? (Object) ((BigInteger) value).longValue()
                    : new BigDecimal((BigInteger) value);
        }
        return value instanceof Integer || value instanceof Short || value instanceof Byte
                ? (Object) ((Number) value).longValue()
                : value;
    }

    /** The arguments of a statement over keys: its limit, then the keys, padded, then the rest. */
    public static List<@Nullable Object> arguments(int limit, List<Key> keys, @Nullable Object... rest) {
        List<@Nullable Object> arguments = new ArrayList<>();
        arguments.add(limit);
        for (int i = 0; i < ClaimStatements.padded(keys.size()); i++) {
            Collections.addAll(arguments, keys.get(Math.min(i, keys.size() - 1)).values);
        }
        Collections.addAll(arguments, rest);
        return arguments;
    }

    /** One table's part of a candidate's key. */
    public Key part(TableStatements table) {
        return table.keyWidth() == values.length
                ? this
                : new Key(Arrays.copyOfRange(values, table.keyOffset, table.keyOffset + table.keyWidth()));
    }

    public boolean hasNull() {
        return Arrays.asList(values).contains(null);
    }

    /** A digest of the key and its table that every process works out alike. */
    public byte[] digest(TableInfo table) {
        StringBuilder text = new StringBuilder(table.qualifiedName());
        for (Object value : values) {
            String part = value instanceof byte[]
                    ? Base64.getEncoder().encodeToString((byte[]) value)
                    : String.valueOf(value);
            text.append('/').append(part.length()).append(':').append(part);
        }
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.toString().getBytes(StandardCharsets.UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    public List<@Nullable Object> values() {
        return Arrays.asList(values.clone());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key && Arrays.deepEquals(values, ((Key) other).values);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
