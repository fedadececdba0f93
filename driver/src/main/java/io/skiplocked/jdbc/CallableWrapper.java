package io.skiplocked.jdbc;

import io.skiplocked.sql.model.Plan;
import java.sql.CallableStatement;

/** A call that the real driver runs alone. */
public abstract class CallableWrapper extends PreparedWrapper implements CallableStatement {
    private final CallableStatement real;

    CallableWrapper(ConnectionWrapper connection, CallableStatement real, Plan plan) {
        super(connection, real, plan);
        this.real = real;
    }

    @Receives
    @Override
    final CallableStatement real() {
        return real;
    }
}
