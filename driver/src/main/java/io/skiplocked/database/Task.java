package io.skiplocked.database;

import java.sql.SQLException;

/** JDBC work that has no result. */
public interface Task {
    void run() throws SQLException;

    /** Tidies up after a failure, and returns that failure, which is the one that the application should see. */
    static SQLException after(SQLException failure, Task tidying) {
        try {
            tidying.run();
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }
}
