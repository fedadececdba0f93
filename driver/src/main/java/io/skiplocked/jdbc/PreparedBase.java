package io.skiplocked.jdbc;

import java.lang.reflect.InvocationHandler;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/** What prepared statements have in common: they take no other text. */
public abstract class PreparedBase extends BaseStatement implements PreparedStatement {
    @Receives("Statement\\.(execute|executeQuery|executeUpdate|executeLargeUpdate|addBatch)")
    final InvocationHandler withText = (self, method, arguments) -> {
        throw new SQLException("skiplocked: a prepared statement takes no other text. Use a plain Statement.", "HY010");
    };

    PreparedBase(ConnectionWrapper connection, Statement real) {
        super(connection, real);
    }
}
