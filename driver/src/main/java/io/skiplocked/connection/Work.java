package io.skiplocked.connection;

import java.sql.Connection;
import java.sql.SQLException;

/** Something to do that may fail in the database. */
public interface Work<T> {
    T run() throws SQLException;

    /** The same, on a connection that the caller lends. */
    interface On<T> {
        T run(Connection connection) throws SQLException;
    }
}
