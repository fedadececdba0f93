package io.skiplocked.jdbc;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A prepared statement that the real driver runs alone. Binds go straight to it. */
public abstract class PreparedWrapper extends PreparedBase {
    private final PreparedStatement real;
    private final Ordinary statement;

    PreparedWrapper(ConnectionWrapper connection, PreparedStatement real, Plan plan) {
        super(connection, real);
        this.real = real;
        this.statement = requireNonNull(plan.direct);
    }

    @Receives
    @Override
    PreparedStatement real() {
        return real;
    }

    @Override
    public @Nullable ResultSet executeQuery() throws SQLException {
        return wrap(send(statement, real::executeQuery));
    }

    @Override
    public boolean execute() throws SQLException {
        return send(statement, real::execute);
    }

    @Override
    public int executeUpdate() throws SQLException {
        return send(statement, real::executeUpdate);
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return send(statement, real::executeLargeUpdate);
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return send(statement, real::executeBatch);
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        return send(statement, real::executeLargeBatch);
    }
}
