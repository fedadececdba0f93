package io.skiplocked.jdbc;

import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Refusal;
import java.lang.reflect.InvocationHandler;
import java.sql.CallableStatement;
import java.sql.Statement;

/** A claim or a translated statement that was prepared as a call. */
public abstract class RecordedCall extends RecordedStatement implements CallableStatement {
    @Receives("CallableStatement\\..*")
    final InvocationHandler unsupported = (self, method, arguments) -> {
        throw Refusal.of(
                "this statement is not a procedure call, so " + method.getName() + " does not apply to it",
                "Bind its markers by number, and read its result set");
    };

    RecordedCall(ConnectionWrapper connection, Statement settings, String sql, Plan plan, Preparer preparer) {
        super(connection, settings, sql, plan, preparer);
    }
}
