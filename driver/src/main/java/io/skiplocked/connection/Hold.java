package io.skiplocked.connection;

import java.sql.SQLException;

/** Something that a transaction keeps outside the target's own row locks, and that ends with it. */
public interface Hold {
    /** Runs inside the transaction, just before its commit. A failure rolls the transaction back. */
    default void beforeCommit() throws SQLException {}

    /** Runs after the server has let go. It must cope with a connection that is dead. */
    void release(boolean committed) throws SQLException;
}
