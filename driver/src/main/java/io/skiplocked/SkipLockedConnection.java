package io.skiplocked;

import java.sql.SQLException;

/** What a connection of this driver offers through {@code connection.unwrap(SkipLockedConnection.class)}. */
public interface SkipLockedConnection {
    /**
     * Tells how claims lock the rows of a table.
     *
     * @param table the table's name as SQL has it, with or without a schema
     * @return {@code native}, {@code advisory} or {@code lease}
     * @throws SQLException if there is no such table, or its rows cannot be claimed
     */
    String strategy(String table) throws SQLException;

    /**
     * Gives the counters that JMX also shows.
     *
     * @return the counters of every connection with this URL and user
     */
    ClaimsMXBean claims();
}
