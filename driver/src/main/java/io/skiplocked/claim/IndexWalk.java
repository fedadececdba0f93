package io.skiplocked.claim;

import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Key;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Session;
import io.skiplocked.connection.Work;
import io.skiplocked.database.Task;
import io.skiplocked.lock.Attempt;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.WalkStatements;
import io.skiplocked.sql.model.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes a claim's rows with MySQL's own statement, and rolls back if that left a {@linkplain WalkStatements stray lock}. */
final class IndexWalk {

    private final Execution execution;
    private final Session session;
    private final ClaimStatements claim;
    private final Pace pace;

    IndexWalk(Execution execution, ClaimStatements claim, Pace pace) {
        this.execution = execution;
        this.session = execution.session;
        this.claim = claim;
        this.pace = pace;
    }

    /** Takes the first free rows, but maybe too few. The transaction must be able to start over. */
    List<Row> take(int wanted) throws SQLException {
        WalkStatements safe = pace.safeWalk;
        if (safe == null || !pace.triesWalk.mayTry()) {
            return List.of();
        }
        List<Row> rows = walk(safe, wanted);
        // Nothing counts the entries after the last row, so a short result may hide a stray lock too.
        if (rows.size() < wanted || !areClean(rows)) {
            List<Key> keys = Row.closeAll(rows);
            session.transaction.startOver();
            // Other claims have passed over these rows, which binds this one to them.
            rows = keys.isEmpty() ? List.of() : Attempt.inOrder(lockByKey(safe, keys), keys);
        }
        if (!rows.isEmpty()) {
            session.transaction.locked(claim.tables.get(0).table.info);
        }
        pace.triesWalk.tried(rows.size() == wanted);
        return rows;
    }

    private boolean areClean(List<Row> rows) throws SQLException {
        for (Row row : rows) {
            ResultSet values = row.open();
            if (!values.getBoolean(values.getMetaData().getColumnCount() - claim.keyWidth())) {
                return false;
            }
        }
        return true;
    }

    private List<Row> lockByKey(WalkStatements statements, List<Key> keys) throws SQLException {
        return run(statements.pin(ClaimStatements.padded(keys.size())), Key.arguments(0, keys));
    }

    private List<Row> walk(WalkStatements statements, int wanted) throws SQLException {
        try {
            return run(statements.walk(), List.of(wanted));
        } catch (SQLException e) {
            throw Task.after(e, session.transaction::startOver);
        }
    }

    /** Without this, each row that was taken by key would spoil the other claims' walks for as long as it is held. */
    void pin(List<Key> keys) throws SQLException {
        if (!pace.hasReadPlans) {
            pace.safeWalk = firstSafeWalk(keys.get(0));
            pace.hasReadPlans = true;
        }
        WalkStatements safe = pace.safeWalk;
        if (safe != null) {
            Row.closeAll(lockByKey(safe, keys));
        }
    }

    private @Nullable WalkStatements firstSafeWalk(Key key) throws SQLException {
        for (WalkStatements walk : claim.head.walks) {
            if (walk.isSafe(plan(walk.explainWalk(), key), plan(walk.explainPin(), key))) {
                return walk;
            }
        }
        return null;
    }

    private String plan(Sql explain, Key key) throws SQLException {
        return String.join(
                "",
                unlessRefused(() -> execution.list(
                        session.connection, explain, Key.arguments(1, List.of(key)), row -> row.getString(1))));
    }

    private List<Row> run(Sql query, List<?> arguments) throws SQLException {
        return unlessRefused(() -> execution.rows(session.connection, query, arguments, claim.keyWidth()));
    }

    /** The claim never asked for a walk, so it must not fail where the server refuses one, as when the index is gone. */
    private <T> List<T> unlessRefused(Work<List<T>> query) throws SQLException {
        try {
            return query.run();
        } catch (SQLException e) {
            if (!Objects.toString(e.getSQLState(), "").startsWith("42")) {
                throw e;
            }
            pace.safeWalk = null;
            pace.hasReadPlans = false;
            return List.of();
        }
    }
}
