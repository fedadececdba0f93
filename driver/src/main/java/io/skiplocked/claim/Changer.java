package io.skiplocked.claim;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.sql.claim.ActionStatements;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.TableStatements;
import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Refusal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Deletes or updates rows that a claim has locked, and reads their new values. */
final class Changer {
    private final Execution execution;
    private final Connection connection;
    private final ActionStatements statements;
    private final Action action;
    private final TableStatements table;
    /** A join can bring a row up more than once, but it is changed once. */
    private final Set<Key> changed = new HashSet<>();

    private final boolean joined;
    private long count;

    Changer(Execution execution, ClaimStatements claim) {
        this.execution = execution;
        this.connection = execution.session.connection;
        this.statements = requireNonNull(claim.action);
        this.action = statements.action;
        this.table = statements.table;
        this.joined = !claim.claim.is(Claim.Trait.SELF_CONTAINED) && table.hasStableKey();
    }

    /** How many rows have been changed. */
    long count() {
        return count;
    }

    /** Changes the rows, and returns them as the application is to see them. */
    List<Row> change(List<Row> locked) throws SQLException {
        List<Row> rows = new ArrayList<>();
        for (Row row : locked) {
            if (!joined || changed.add(row.key().part(table))) {
                rows.add(row);
            } else {
                row.close();
            }
        }
        List<Row> results = new ArrayList<>();
        int size = statements.isRowByRow() ? 1 : ClaimStatements.MAX_KEYS;
        for (int from = 0; from < rows.size(); from += size) {
            execution.session.transaction.beforeWrite();
            execution.forgetDraws();
            results.addAll(changeTogether(rows.subList(from, Math.min(rows.size(), from + size))));
        }
        count += rows.size();
        return results;
    }

    private List<Row> changeTogether(List<Row> rows) throws SQLException {
        List<Key> keys = rows.stream().map(row -> row.key().part(table)).collect(toList());
        int size = ClaimStatements.padded(keys.size());
        Object[] carried = carried(rows.get(0), keys);
        if (statements.returnsKey()) {
            keys = execution.keys(
                    connection, statements.change(size), Key.arguments(0, keys, carried), table.keyWidth());
        } else {
            int done = execution.update(connection, statements.change(size), Key.arguments(0, keys, carried));
            if (action.kind == Action.Kind.DELETE && done < keys.size()) {
                throw Refusal.of(
                        "a row of " + table.table.info.name + " was not deleted, so it would be handed out again",
                        "Let no trigger or policy cancel the delete");
            }
        }
        if (action.newColumns.isEmpty()) {
            return rows;
        }
        Map<Key, Row> updated = new HashMap<>();
        for (Row row : keys.isEmpty()
                ? List.<Row>of()
                : execution.rows(
                        connection, statements.readBack(size), Key.arguments(0, keys, carried), table.keyWidth())) {
            updated.put(row.key(), row);
        }
        if (updated.size() < rows.size()) {
            Row.closeAll(updated.values());
            throw Refusal.of(
                    "a row of " + table.table.info.name + " could not be found again after its update",
                    "Let no trigger change its key or cancel the update");
        }
        List<Row> both = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            both.add(new Updated(rows.get(i), requireNonNull(updated.get(keys.get(i)))));
        }
        return both;
    }

    private Object[] carried(Row row, List<Key> keys) throws SQLException {
        IndexInfo index = statements.deletingIndex();
        if (index != null) {
            return execution
                    .keys(connection, statements.indexed(index), Key.arguments(0, keys), index.columns.size())
                    .get(0)
                    .values()
                    .toArray();
        }
        return action.carried == 0
                ? new Object[0]
                : Key.read(row.open(), action.outputs + 1, action.carried)
                        .values()
                        .toArray();
    }

    private static final class Updated implements Row {
        private final Row before;
        private final Row after;

        Updated(Row before, Row after) {
            this.before = before;
            this.after = after;
        }

        @Override
        public Key key() {
            return before.key();
        }

        @Override
        public ResultSet open() throws SQLException {
            return before.open();
        }

        @Override
        public Row updated() {
            return after;
        }

        @Override
        public void close() throws SQLException {
            Row.closeAll(List.of(before, after));
        }
    }
}
