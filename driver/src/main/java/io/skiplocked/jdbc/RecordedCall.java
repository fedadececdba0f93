package io.skiplocked.jdbc;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Refusal;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A claim or a translated statement that was prepared as a call. RETURNING INTO fills its OUT parameters. */
public abstract class RecordedCall extends RecordedStatement implements CallableStatement {
    @Receives("CallableStatement\\..*")
    final InvocationHandler outParameters = (self, method, arguments) -> out(method, arguments);

    private final List<Integer> outMarkers;

    RecordedCall(ConnectionWrapper connection, Statement settings, String sql, Plan plan, Preparer preparer) {
        super(connection, settings, sql, plan, preparer);
        this.outMarkers = plan.outMarkers;
    }

    @Override
    public boolean wasNull() throws SQLException {
        ResultSet row = returnedRow();
        return row == null || row.wasNull();
    }

    /** A getter goes to the returned row's getter of the same name. With no row, every value is null. */
    private @Nullable Object out(Method method, Object[] arguments) throws Throwable {
        int column = outMarkers.indexOf(arguments[0]) + 1;
        if (column == 0) {
            throw Refusal.of(
                    method.getName() + " applies only to the markers after RETURNING INTO, by number",
                    "Bind the others by number, and read a query's result set");
        }
        ResultSet row = method.getName().equals("registerOutParameter") ? null : returnedRow();
        Class<?> type = method.getReturnType();
        if (row == null) {
            return type.isPrimitive() && type != void.class ? Array.get(Array.newInstance(type, 1), 0) : null;
        }
        arguments[0] = column;
        try {
            return ResultSet.class
                    .getMethod(method.getName(), method.getParameterTypes())
                    .invoke(row, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
