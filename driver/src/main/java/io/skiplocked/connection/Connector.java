package io.skiplocked.connection;

import java.sql.Connection;
import java.sql.SQLException;

/** Opens real connections. */
public interface Connector {
    Connection connect() throws SQLException;
}
