package io.skiplocked.connection;

import io.skiplocked.sql.model.SequenceName;
import io.skiplocked.sql.model.TableInfo;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The values that a statement needs from outside its binds. */
public interface Supplies {
    long nextValue(SequenceName sequence) throws SQLException;

    long currentValue(SequenceName sequence) throws SQLException;

    /** See {@link Slot.Binder#cursorKey}. */
    @Nullable
    Object cursorKey(String cursor, TableInfo table, int part) throws SQLException;
}
