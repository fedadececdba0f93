package io.skiplocked.jdbc;

import static java.util.stream.Collectors.toList;

import io.skiplocked.connection.Bind;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Session;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Sql;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** {@code updateRow} and {@code deleteRow} on a claim's rows, by key. */
final class RowEditor {
    private final ClaimedRows rows;
    private final Session session;
    private final Map<Claim.Origin, Bind> changes = new LinkedHashMap<>();

    RowEditor(ClaimedRows rows) {
        this.rows = rows;
        this.session = rows.execution.session;
    }

    /** Notes a call of an {@code updateXxx} method, as the {@code setXxx} call that matches it. */
    void record(Method updater, Object[] arguments, String label) throws SQLException {
        rows.current();
        Claim.Origin origin = rows.claim.claim.origins.get(label.toUpperCase(Locale.ROOT));
        if (origin == null) {
            throw Refusal.of(
                    "column " + label + " cannot be updated through the result set",
                    "Select it once, as a plain column of a table that the claim locks");
        }
        boolean toNull = arguments.length == 1;
        Class<?>[] types = toNull ? new Class<?>[] {int.class, int.class} : updater.getParameterTypes();
        types[0] = int.class;
        Object[] values = toNull ? new Object[] {0, Types.NULL} : arguments;
        // The third argument of updateObject is a scale, where that of setObject is a type.
        int count = updater.getName().equals("updateObject") && types.length == 3 && types[2] == int.class
                ? 2
                : types.length;
        try {
            Method setter = PreparedStatement.class.getMethod(
                    updater.getName().replace("update", "set"), Arrays.copyOf(types, count));
            changes.put(origin, Bind.of(setter, Arrays.copyOf(values, count)));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("JDBC has a setter for every updater", e);
        }
    }

    void discard() {
        changes.clear();
    }

    void update() throws SQLException {
        Key key = heldKey();
        for (int i = 0; i < rows.claim.tables.size(); i++) {
            List<ColumnInfo> columns = new ArrayList<>();
            List<Bind> values = new ArrayList<>();
            for (Map.Entry<Claim.Origin, Bind> change : changes.entrySet()) {
                if (change.getKey().table == i) {
                    columns.add(change.getKey().column);
                    values.add(change.getValue());
                }
            }
            if (!columns.isEmpty()) {
                TableStatements table = rows.claim.tables.get(i);
                write(table, table.update(columns), Key.arguments(0, List.of(key.part(table)), values.toArray()));
            }
        }
        discard();
        refresh();
    }

    void delete() throws SQLException {
        Key key = heldKey();
        List<TableStatements> locked =
                rows.claim.tables.stream().filter(table -> table.table.locked).collect(toList());
        if (locked.size() > 1) {
            throw Refusal.of("deleteRow cannot tell which table of the join is meant", "Name one with FOR UPDATE OF");
        }
        write(locked.get(0), locked.get(0).delete(1), Key.arguments(0, List.of(key.part(locked.get(0)))));
    }

    /** A row whose key has changed cannot be found again, and keeps showing its old values. */
    void refresh() throws SQLException {
        List<?> key = Key.arguments(0, List.of(rows.row().key()));
        rows.execution.restartClock();
        List<Row> found = session.exclusively(
                () -> rows.execution.rows(session.connection, rows.claim.reread(), key, rows.claim.keyWidth()));
        if (!found.isEmpty()) {
            rows.replace(found.get(0));
            Row.closeAll(found.subList(1, found.size()));
        }
    }

    private Key heldKey() throws SQLException {
        rows.current();
        rows.cursor.requireHeld();
        if (rows.claim.action != null || rows.claim.claim.locking.strength == Locking.Strength.NONE) {
            throw Refusal.of(
                    "this statement's rows cannot be changed through its result set", "Select them FOR UPDATE");
        }
        if (!session.transaction.isOpen()) {
            throw Refusal.of(
                    "in auto-commit a claim holds its rows no longer, so they cannot be changed through it",
                    "Turn auto-commit off");
        }
        return rows.row().key();
    }

    private void write(TableStatements table, Sql sql, List<?> arguments) throws SQLException {
        rows.execution.restartClock();
        session.exclusively(() -> {
            session.transaction.beforeWrite();
            List<?> key = Key.arguments(0, List.of(rows.row().key().part(table)));
            if (!table.hasStableKey()
                    && rows.execution
                            .keys(session.connection, table.find(), key, table.keyWidth())
                            .isEmpty()) {
                throw Refusal.of(
                        "this row of " + table.table.info.name
                                + " has changed, and without a key it cannot be found again",
                        "Change each row once, or add a primary key");
            }
            return rows.execution.update(session.connection, sql, arguments);
        });
    }
}
