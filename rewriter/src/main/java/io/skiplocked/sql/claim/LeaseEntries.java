package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.ColumnType;
import io.skiplocked.sql.target.KeyPart;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The statements on one schema's table of lease entries, and the DDL of the stored format. A row
 * is leased only while the token in its lease column has an entry.
 */
public final class LeaseEntries {
    public static final String TABLE = "skiplocked_leases";
    /** The columns of format version 1. A table with other columns is of a later version. */
    public static final Set<String> COLUMNS = Set.of("token", "worker", "expires_at");

    /** Arguments: the token, the worker, the seconds that the lease lasts. */
    public final Sql insert;
    /** Arguments: the token, the seconds. */
    public final Sql renew;
    /** The next three take the token. */
    public final Sql delete;

    public final Sql deleteIfExpired;
    /** Null if the target has no row locks. Where it cannot skip, this needs a timer. */
    public final @Nullable Sql lock;
    /** Selects the token, the worker, the expiry as text and whether that has passed. */
    public final Sql list;

    final String name;
    final String now;

    private final Target target;
    private final String schema;

    public LeaseEntries(Target target, String schema) {
        this.target = target;
        this.schema = schema;
        this.name = qualified(TABLE);
        this.now = requireNonNull(target.template(Operation.UTC_NOW));
        String later = requireNonNull(target.template(Operation.ADD_SECONDS)).replace("{0}", now);
        insert = spell("INSERT INTO " + name + " (token, worker, expires_at) VALUES (?1, ?2, "
                + later.replace("{1}", "?3") + ")");
        renew = spell("UPDATE " + name + " SET expires_at = " + later.replace("{1}", "?2") + " WHERE token = ?1");
        delete = spell("DELETE FROM " + name + " WHERE token = ?1");
        deleteIfExpired = spell("DELETE FROM " + name + " WHERE token = ?1 AND expires_at < " + now);
        lock = target.rowLocks == Target.RowLocks.NONE
                ? null
                : spell("SELECT token FROM " + name + " WHERE token = ?1"
                        + target.tryLockClause(Locking.Strength.EXCLUSIVE));
        String expiry =
                target.keyPart(new ColumnInfo("", ValueType.TIME, "timestamp", Set.of()), "expires_at").portable;
        list = spell("SELECT token, worker, " + expiry + ", CASE WHEN expires_at < " + now + " THEN 1 ELSE 0 END FROM "
                + name + " ORDER BY worker, expires_at");
    }

    public String createTable() {
        return spell("CREATE TABLE " + name + " (token BIGINT NOT NULL PRIMARY KEY, worker "
                        + target.type(ColumnType.VARCHAR, "200", true)
                        + " NOT NULL, expires_at " + target.type(ColumnType.TIMESTAMP, "6", true) + " NOT NULL)"
                        + target.tableOptions())
                .text;
    }

    public String dropTable() {
        return spell("DROP TABLE " + name).text;
    }

    public String addColumn(TableInfo table) {
        return spell("ALTER TABLE " + qualified(Neutral.name(table.name)) + " ADD COLUMN " + TableInfo.LEASE_COLUMN
                        + " BIGINT" + (target.has(Target.Feature.INVISIBLE_COLUMNS) ? " INVISIBLE" : ""))
                .text;
    }

    public String dropColumn(TableInfo table) {
        return spell("ALTER TABLE " + qualified(Neutral.name(table.name)) + " DROP COLUMN " + TableInfo.LEASE_COLUMN)
                .text;
    }

    /** Selects the token and then the key of each leased row of a table. */
    public Sql leasedRows(TableInfo table) {
        List<KeyPart> key = target.key(table, "t");
        return spell(
                "SELECT e.token, " + key.stream().map(part -> part.portable).collect(joining(", ")) + " FROM "
                        + qualified(Neutral.name(table.name)) + " t JOIN " + name + " e ON e.token = t."
                        + TableInfo.LEASE_COLUMN
                        + " ORDER BY " + key.stream().map(part -> part.stored).collect(joining(", ")));
    }

    private String qualified(String table) {
        return schema.isEmpty() ? table : Neutral.name(schema) + "." + table;
    }

    private Sql spell(String neutralSql) {
        return target.spell(neutralSql, List.of());
    }
}
