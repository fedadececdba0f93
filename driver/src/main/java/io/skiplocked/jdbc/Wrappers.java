package io.skiplocked.jdbc;

import io.skiplocked.connection.Session;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Reading;
import java.sql.CallableStatement;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Makes the wrappers. The build gives each method a body that constructs the generated subclass. */
public final class Wrappers {
    private Wrappers() {}

    public static native ConnectionWrapper connection(Session session, Object extras);

    static native MetaDataWrapper metaData(ConnectionWrapper connection, DatabaseMetaData real);

    static native StatementWrapper statement(ConnectionWrapper connection, Statement real);

    static native PreparedWrapper prepared(ConnectionWrapper connection, PreparedStatement real, Plan plan);

    static native CallableWrapper callable(ConnectionWrapper connection, CallableStatement real, Plan plan);

    static native RecordedStatement recorded(
            ConnectionWrapper connection, Statement settings, String sql, Plan plan, Preparer preparer);

    static native RecordedCall recordedCall(
            ConnectionWrapper connection, Statement settings, String sql, Plan plan, Preparer preparer);

    static native ResultSetWrapper resultSet(
            ConnectionWrapper connection, @Nullable BaseStatement statement, ResultSet real, Reading reading);

    static native ClaimResultSet claimResultSet(BaseStatement statement, ClaimedRows rows);

    static native ColumnsWrapper columns(ResultSetMetaData real, int hidden, Reading reading);

    static native MarkersWrapper markers(int count);
}
