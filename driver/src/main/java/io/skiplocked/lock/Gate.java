package io.skiplocked.lock;

import io.skiplocked.connection.Key;
import java.sql.SQLException;
import java.util.List;

/** Settles rows among claimers without waiting. What it grants lasts until the transaction ends. */
interface Gate {
    /** Takes the first free keys, in order, and no more than asked. The transaction's own count as free. */
    List<Key> take(List<Key> keys, int most) throws SQLException;

    /** Gives back keys of the last {@link #take}, unless the transaction had them before it. */
    void giveBack(List<Key> keys) throws SQLException;

    /** The keys that no other transaction has. Nothing is kept. */
    List<Key> free(List<Key> keys) throws SQLException;

    /** Whether the row lock behind this gate may fail for an instant, and is worth trying again. */
    default boolean isContested(List<Key> keys) {
        return false;
    }

    /** Learns which keys of the last {@link #take} the transaction has locked. */
    default void locked(List<Key> keys) {}
}
