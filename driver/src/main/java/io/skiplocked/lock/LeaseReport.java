package io.skiplocked.lock;

import io.skiplocked.connection.Session;
import io.skiplocked.database.Queries;
import io.skiplocked.sql.claim.LeaseEntries;
import io.skiplocked.sql.model.TableInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Who holds which rows, for an operator, and the means to take them away. */
public final class LeaseReport {
    /** One transaction's lease. */
    public static final class Holder {
        public final String worker;
        /** In UTC, by the database's clock. */
        public final String expires;

        public final boolean expired;
        /** The keys of its rows, as text, by table. */
        public final Map<String, List<List<String>>> rows = new TreeMap<>();

        final long token;

        Holder(ResultSet entry) throws SQLException {
            token = entry.getLong(1);
            worker = entry.getString(2);
            expires = entry.getString(3);
            expired = entry.getInt(4) == 1;
        }
    }

    private final Session session;
    private final LeaseSetup setup;

    public LeaseReport(Session session) {
        this.session = session;
        this.setup = new LeaseSetup(session);
    }

    /** The schema that the connection is in. */
    public String schema() throws SQLException {
        return Objects.toString(session.connection.getSchema(), Objects.toString(session.connection.getCatalog(), ""));
    }

    public boolean isInstalled(String schema) throws SQLException {
        return setup.entries(schema) != null;
    }

    public List<Holder> holders(String schema) throws SQLException {
        if (!isInstalled(schema)) {
            return List.of();
        }
        LeaseEntries sql = LeaseTable.of(session.peers(), schema).sql;
        Map<Long, Holder> holders = new LinkedHashMap<>();
        Queries.list(session.connection, sql.list.text, Holder::new)
                .forEach(holder -> holders.put(holder.token, holder));
        for (TableInfo table : setup.leasedTables(schema)) {
            for (List<String> row : table.key() == null
                    ? List.<List<String>>of()
                    : Queries.list(session.connection, sql.leasedRows(table).text, Queries::texts)) {
                Holder holder = holders.get(Long.valueOf(row.get(0)));
                if (holder != null) {
                    holder.rows
                            .computeIfAbsent(table.name, unused -> new ArrayList<>())
                            .add(row.subList(1, row.size()));
                }
            }
        }
        return new ArrayList<>(holders.values());
    }

    /** Deletes a lease's entry, so that its transaction cannot commit. Returns false if that is already committing. */
    public boolean release(String schema, Holder holder) throws SQLException {
        LeaseTable entries = LeaseTable.of(session.peers(), schema);
        return session.peers().writers.use(side -> entries.change(side, entries.sql.delete, holder.token));
    }
}
