package io.skiplocked.lock;

import io.skiplocked.connection.Session;
import io.skiplocked.database.Database;
import io.skiplocked.option.Strategy;
import io.skiplocked.sql.claim.LeaseEntries;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Quoting;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Translation;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Adds and removes what the lease stores: a column in each table, and one table of entries in each schema. */
public final class LeaseSetup {
    /** How long DDL waits for other transactions. Statements queue up behind it meanwhile. */
    private static final int WAIT_SECONDS = 5;

    private static final class Installing {
        final ReentrantLock lock = new ReentrantLock();
    }

    private final Session session;

    public LeaseSetup(Session session) {
        this.session = session;
    }

    /** Makes a table ready for its strategy. Returns true if the catalog has changed, so that plans must be made again. */
    public boolean ensure(TableInfo planned) throws SQLException {
        if (Lockers.strategy(session.database(), planned, session.options.strategy) != Strategy.LEASE
                || missing(planned).isEmpty()) {
            return false;
        }
        ReentrantLock installing = session.peers().shared(Installing.class, peers -> new Installing()).lock;
        session.transaction.dropIfIdle();
        installing.lock();
        try {
            TableInfo table = reread(planned.schema, planned.name);
            List<String> ddl = missing(table);
            if (!ddl.isEmpty() && !session.options.installsLease) {
                throw notInstalled(table, ddl);
            }
            install(table);
            return true;
        } finally {
            installing.unlock();
        }
    }

    /** A table by the name that a user gives, as it is now. */
    public TableInfo table(String name) throws SQLException {
        Tokens parts = Lexer.scan(name, Quoting.STANDARD);
        Translation names = new Translation(session.database().target, session::table, Source.TARGET, 0);
        return reread(
                parts.size() > 2 ? names.stored(parts.get(0).toString()) : null,
                names.stored(parts.last().toString()));
    }

    /** The DDL that a table still needs. */
    public List<String> installSql(TableInfo table) throws SQLException {
        Lockers.requireLeasable(session.database(), table);
        return missing(table);
    }

    public void install(TableInfo table) throws SQLException {
        for (List<String> ddl = installSql(table); !ddl.isEmpty(); ) {
            SQLException failure = null;
            try {
                run(ddl.get(0), table);
            } catch (SQLException e) {
                failure = e;
            }
            // Another process may have been installing at the same moment.
            List<String> left = missing(reread(table.schema, table.name));
            if (left.contains(ddl.get(0))) {
                throw failure != null ? failure : notInstalled(table, left);
            }
            ddl = left;
        }
    }

    /** The DDL that takes the column out again, and the entries' table with the last column. */
    public List<String> uninstallSql(TableInfo table) throws SQLException {
        LeaseEntries sql = sql(table);
        List<String> ddl = new ArrayList<>(table.isLeased() ? List.of(sql.dropColumn(table)) : List.of());
        if (leasedTables(table.schema).stream().allMatch(other -> other.name.equals(table.name))
                && entries(table.schema) != null) {
            ddl.add(sql.dropTable());
        }
        return ddl;
    }

    public void uninstall(TableInfo table) throws SQLException {
        if (new LeaseReport(session)
                .holders(table.schema).stream()
                        .anyMatch(holder -> !holder.expired && holder.rows.containsKey(table.name))) {
            throw Refusal.of(
                    "workers hold rows of " + table.name, "Stop them, or free the rows with: skiplocked lease release");
        }
        for (String ddl : uninstallSql(table)) {
            run(ddl, table);
        }
    }

    List<TableInfo> leasedTables(String schema) throws SQLException {
        Database database = session.database();
        List<TableInfo> tables = new ArrayList<>();
        for (String name :
                database.catalog.tablesWith(session.connection, schema, database.target.fold(TableInfo.LEASE_COLUMN))) {
            tables.add(reread(schema, name));
        }
        tables.removeIf(table -> table.is(TableInfo.Trait.VIEW));
        return tables;
    }

    @Nullable
    TableInfo entries(String schema) throws SQLException {
        TableInfo entries = session.table(
                schema.isEmpty() ? null : schema, session.database().target.fold(LeaseEntries.TABLE));
        if (entries != null
                && (entries.columns.size() != LeaseEntries.COLUMNS.size()
                        || LeaseEntries.COLUMNS.stream().anyMatch(column -> entries.column(column) == null))) {
            throw Refusal.of(
                    entries.name + " does not have the columns of lease format 1",
                    "Use the release of skiplocked that made it");
        }
        return entries;
    }

    /** The DDL that a table needs before it can be leased. */
    public List<String> missing(TableInfo table) throws SQLException {
        List<String> ddl = new ArrayList<>(0);
        if (entries(table.schema) == null) {
            ddl.add(sql(table).createTable());
        }
        if (!table.isLeased()) {
            ddl.add(sql(table).addColumn(table));
        }
        return ddl;
    }

    private void run(String ddl, TableInfo table) throws SQLException {
        try (Connection side = session.peers().writers.connect();
                Statement statement = side.createStatement()) {
            boolean bounded = session.database().boundTableWaits(side, WAIT_SECONDS);
            if (bounded ? session.transaction.hasTouched(table) : session.transaction.hasSomethingToLose()) {
                throw Refusal.of(
                        "the lease column cannot be added to " + table.name + " while this transaction is using it",
                        "Claim first in a new transaction, or run: skiplocked lease install " + table.name
                                + " --url <url>");
            }
            try {
                statement.execute(ddl);
            } catch (SQLException e) {
                throw new SQLException(
                        "skiplocked: " + ddl + " failed. It needs the right to do so, and a moment in which no"
                                + " transaction is using the table: " + e.getMessage(),
                        Refusal.STATE,
                        e);
            }
        } finally {
            session.peers().endpoint.schemaChanged();
        }
    }

    private TableInfo reread(@Nullable String schema, String name) throws SQLException {
        session.peers().endpoint.schemaChanged();
        TableInfo table = session.table(schema == null || schema.isEmpty() ? null : schema, name);
        if (table == null) {
            throw Refusal.noSuchTable(name);
        }
        return table;
    }

    private SQLException notInstalled(TableInfo table, List<String> ddl) {
        String why = Objects.toString(
                session.database().needsLease(),
                table.isLeased() ? "it has the lease column" : "skiplocked.strategy=lease");
        return Refusal.of(
                "rows of " + table.name + " must be leased (" + why + "), but the lease is not installed",
                "Run \"" + String.join("; ", ddl) + ";\", or \"skiplocked lease install " + table.name
                        + " --url <url>\", or connect with skiplocked.lease.install=true");
    }

    private LeaseEntries sql(TableInfo table) {
        return LeaseTable.of(session.peers(), table.schema).sql;
    }
}
