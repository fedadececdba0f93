package io.skiplocked.jdbc;

import io.skiplocked.sql.model.Refusal;
import java.lang.reflect.InvocationHandler;
import java.sql.ParameterMetaData;
import java.sql.Types;

/** The markers of a rewritten statement: their number is known, and their types are not. */
public abstract class MarkersWrapper implements ParameterMetaData {
    @Receives
    final InvocationHandler unknown = (self, method, arguments) -> {
        throw Refusal.of(
                "the parameter types of a rewritten statement are not known", "Name the type when you bind a null");
    };

    private final int count;

    MarkersWrapper(int count) {
        this.count = count;
    }

    @Override
    public int getParameterCount() {
        return count;
    }

    /** Callers pass this to setNull, for which every target takes it as "any type". */
    @Override
    public int getParameterType(int marker) {
        return Types.NULL;
    }

    @Override
    public int getParameterMode(int marker) {
        return parameterModeIn;
    }

    @Override
    public int isNullable(int marker) {
        return parameterNullableUnknown;
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
