package io.skiplocked.jdbc;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.Reading;
import io.skiplocked.sql.model.Source;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What both kinds of result set do alike. Oracle's NUMBER has no fixed scale, and a target stands
 * in for it with a very large one, whose zeros are taken off again here.
 */
public abstract class BaseResultSet extends Unwrapping implements ResultSet {
    /** The least scale that a stand-in or a quotient has. A declared one is seldom so large. */
    private static final int PADDED_SCALE = 16;

    private static final int LONGEST_NUMBER = 100;

    final ConnectionWrapper connection;
    final Reading reading;

    private final boolean trims;

    BaseResultSet(ConnectionWrapper connection, Reading reading) {
        this.connection = connection;
        this.reading = reading;
        this.trims = reading.source == Source.ORACLE;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return connection.exposing(super.unwrap(type), this);
    }

    /** The real result set that has a column's value. */
    abstract ResultSet at(int column) throws SQLException;

    abstract ResultSet at(String label) throws SQLException;

    @Override
    public @Nullable String getString(int column) throws SQLException {
        String text = at(column).getString(column);
        return mayBePadded(text) ? trimmed(text, at(column).getObject(column)) : text;
    }

    @Override
    public @Nullable String getString(String label) throws SQLException {
        String text = at(label).getString(label);
        return mayBePadded(text) ? trimmed(text, at(label).getObject(label)) : text;
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return (BigDecimal) trimmed(at(column).getBigDecimal(column));
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
        return (BigDecimal) trimmed(at(label).getBigDecimal(label));
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return trimmed(at(column).getObject(column));
    }

    @Override
    public @Nullable Object getObject(String label) throws SQLException {
        return trimmed(at(label).getObject(label));
    }

    private boolean mayBePadded(@Nullable String text) {
        if (!trims || text == null || text.length() > LONGEST_NUMBER) {
            return false;
        }
        return text.startsWith("0E-")
                || (text.endsWith("0") && text.lastIndexOf('.', text.length() - PADDED_SCALE) > 0);
    }

    private @Nullable String trimmed(@Nullable String text, @Nullable Object value) {
        return value instanceof BigDecimal ? ((BigDecimal) requireNonNull(trimmed(value))).toPlainString() : text;
    }

    private @Nullable Object trimmed(@Nullable Object value) {
        if (!trims || !(value instanceof BigDecimal) || ((BigDecimal) value).scale() < PADDED_SCALE) {
            return value;
        }
        BigDecimal stripped = ((BigDecimal) value).stripTrailingZeros();
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }
}
