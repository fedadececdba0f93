package io.skiplocked.jdbc;

import static java.util.Objects.requireNonNull;

import io.skiplocked.connection.Bind;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import org.jspecify.annotations.Nullable;

/** A prepared statement that the real driver runs alone. Binds go straight to it. */
public abstract class PreparedWrapper extends PreparedBase {
    private final PreparedStatement real;
    private final Ordinary statement;
    private final SourceValues values;

    PreparedWrapper(ConnectionWrapper connection, PreparedStatement real, Plan plan) {
        super(connection, real);
        this.real = real;
        this.statement = requireNonNull(plan.direct);
        this.values = new SourceValues(session, plan.reading);
        this.reading = plan.reading;
    }

    @Receives
    @Override
    PreparedStatement real() {
        return real;
    }

    @Override
    public void setString(int marker, String value) throws SQLException {
        if (!substitutes(marker, value)) {
            real.setString(marker, value);
        }
    }

    @Override
    public void setNString(int marker, String value) throws SQLException {
        if (!substitutes(marker, value)) {
            real.setNString(marker, value);
        }
    }

    @Override
    public void setBoolean(int marker, boolean value) throws SQLException {
        if (!substitutes(marker, value)) {
            real.setBoolean(marker, value);
        }
    }

    @Override
    public void setObject(int marker, Object value) throws SQLException {
        if (!substitutes(marker, value)) {
            real.setObject(marker, value);
        }
    }

    @Override
    public void setObject(int marker, Object value, int type) throws SQLException {
        if (!substitutes(marker, value)) {
            real.setObject(marker, value, values.nullType(type));
        }
    }

    @Override
    public void setObject(int marker, Object value, int type, int scale) throws SQLException {
        if (!substitutes(marker, value)) {
            real.setObject(marker, value, values.nullType(type), scale);
        }
    }

    @Override
    public void setObject(int marker, Object value, SQLType type) throws SQLException {
        if (!substitutes(marker, value)) {
            real.setObject(marker, value, type);
        }
    }

    @Override
    public void setObject(int marker, Object value, SQLType type, int scale) throws SQLException {
        if (!substitutes(marker, value)) {
            real.setObject(marker, value, type, scale);
        }
    }

    @Override
    public void setNull(int marker, int type) throws SQLException {
        real.setNull(marker, values.nullType(type));
    }

    private boolean substitutes(int marker, @Nullable Object value) throws SQLException {
        Bind substitute = values.substitute(value);
        if (substitute != null) {
            substitute.apply(real, marker);
        }
        return substitute != null;
    }

    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        ResultSetMetaData columns = real.getMetaData();
        return columns == null ? null : Wrappers.columns(columns, 0, reading);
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
