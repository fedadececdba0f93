package io.skiplocked.database;

import java.sql.SQLException;

/** JDBC work that has no result. */
public interface Task {
    void run() throws SQLException;
}
