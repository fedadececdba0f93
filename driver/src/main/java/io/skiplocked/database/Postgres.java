package io.skiplocked.database;

import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.PostgresTarget;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** PostgreSQL. */
final class Postgres extends Database {
    private static final List<String> SETTINGS = List.of("search_path", "TimeZone", "role");

    private final boolean lookAlike;

    private Postgres(Object[] settings, boolean lookAlike) {
        super(new PostgresTarget(), new Tables(), settings);
        this.lookAlike = lookAlike;
    }

    /** Uses SHOW, which takes no snapshot, so the application can still set its isolation level. */
    static Postgres read(Connection connection) throws SQLException {
        List<@Nullable String> settings = new ArrayList<>();
        for (String setting : SETTINGS) {
            settings.add(Queries.text(connection, "SHOW " + setting));
        }
        String version = connection.getMetaData().getDatabaseProductVersion();
        DatabaseMetaData metaData = connection.getMetaData();
        boolean old = metaData.getDatabaseMajorVersion() * 100 + metaData.getDatabaseMinorVersion() < 905;
        return new Postgres(settings.toArray(), old || version.contains("-YB-"));
    }

    @Override
    public void imitate(Connection side) throws SQLException {
        for (int i = 0; i < SETTINGS.size(); i++) {
            Queries.run(side, "SELECT set_config(?, ?, false)", SETTINGS.get(i), view.get(i));
        }
    }

    @Override
    public @Nullable String needsLease() {
        return lookAlike ? "this server does not have the SKIP LOCKED of PostgreSQL 9.5" : null;
    }

    @Override
    public boolean savepointsFreeRows() {
        return true;
    }

    @Override
    public Failure classify(SQLException error) {
        switch (Objects.toString(error.getSQLState(), "")) {
            case "40P01":
                return Failure.DEADLOCK;
            case "40001":
                return Failure.ROLLED_BACK;
            case "42P01":
                return Failure.NO_TABLE;
            case "55P03":
                return Failure.LOCK_TIMEOUT;
            case "23503":
                return String.valueOf(error.getMessage()).contains("update or delete")
                        ? Failure.HAS_CHILDREN
                        : Failure.NO_PARENT;
            default:
                return super.classify(error);
        }
    }

    @Override
    public boolean boundTableWaits(Connection connection, int seconds) throws SQLException {
        Queries.run(connection, "SET lock_timeout = " + seconds * 1000);
        return true;
    }

    @Override
    public boolean abortsOnError() {
        return true;
    }

    /** Finds tables along the search path. */
    private static final class Tables extends CatalogReader {
        @Override
        List<Found> find(Connection connection, @Nullable String schema, String name) throws SQLException {
            return Queries.list(
                    connection,
                    "SELECT n.nspname, c.relname, c.relkind IN ('r', 'p'), c.relpersistence = 't' OR c.relrowsecurity"
                            + " FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace"
                            + " WHERE lower(c.relname) = lower(?) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')"
                            + " AND COALESCE(lower(n.nspname) = lower(CAST(? AS text)), pg_catalog.pg_table_is_visible(c.oid))",
                    row -> new Found(row.getString(1), row.getString(2))
                            .with(TableInfo.Trait.VIEW, !row.getBoolean(3))
                            .with(TableInfo.Trait.PER_SESSION, row.getBoolean(4)),
                    name,
                    schema);
        }
    }
}
