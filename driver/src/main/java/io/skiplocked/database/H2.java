package io.skiplocked.database;

import io.skiplocked.sql.target.H2Target;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** H2. */
final class H2 extends Database {
    H2(Connection connection) throws SQLException {
        super(new H2Target(), new CatalogReader(), connection.getSchema(), privateTo(connection));
    }

    /** An in-memory database without a name belongs to one connection. */
    private static @Nullable Object privateTo(Connection connection) throws SQLException {
        return connection.getMetaData().getURL().endsWith("mem:") ? System.identityHashCode(connection) : null;
    }

    @Override
    public @Nullable String needsLease() {
        return null;
    }

    @Override
    public boolean savepointsFreeRows() {
        return true;
    }

    @Override
    public boolean commitsOnIsolationChange() {
        return true;
    }
}
