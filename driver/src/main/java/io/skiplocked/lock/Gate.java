package io.skiplocked.lock;

import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.sql.claim.ClaimStatements;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Settles rows among claimers without waiting. What it grants lasts until the transaction ends. */
interface Gate {
    /** Takes the first free keys, in order, and no more than asked. The transaction's own count as free. */
    List<Key> take(List<Key> keys, int most) throws SQLException;

    /** {@link #take} for one key that is probably free. If it locks the row as well, that goes to the list. */
    default List<Key> takeWithRow(Key key, boolean withColumns, List<Row> locked) throws SQLException {
        return take(List.of(key), 1);
    }

    /** Takes all of the keys in one step, or none. They can only be given back together. */
    default boolean takeTogether(List<Key> keys) throws SQLException {
        return false;
    }

    /** Whether {@link #takeHead} can be used. */
    default boolean canTakeHead(ClaimStatements claim) {
        return false;
    }

    /**
     * Scans for the first free row and takes it, so that no other claim has time to finish it in between.
     *
     * @return the row's key, no key if another claim was quicker, or null if no row is free
     */
    default @Nullable List<Key> takeHead(ClaimStatements claim) throws SQLException {
        return null;
    }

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
