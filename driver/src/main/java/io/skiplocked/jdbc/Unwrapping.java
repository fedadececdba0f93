package io.skiplocked.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** {@code unwrap} tries the wrapper first, then the real object. */
abstract class Unwrapping implements Wrapper {
    abstract Wrapper real() throws SQLException;

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        return type.isInstance(real()) ? type.cast(real()) : real().unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this) || type.isInstance(real()) || real().isWrapperFor(type);
    }
}
