package io.skiplocked.jdbc;

import io.skiplocked.claim.Claims;
import io.skiplocked.claim.Cursor;
import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Row;
import io.skiplocked.connection.Session;
import io.skiplocked.connection.Work;
import io.skiplocked.sequence.Sequences;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Atomic;
import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.SequenceChange;
import io.skiplocked.sql.model.Step;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Runs the steps of a plan that the real driver cannot run alone. */
final class PlanRunner {
    private final BaseStatement statement;
    private final Execution execution;
    private final Session session;
    private final Preparer preparer;
    private final Results results;

    PlanRunner(BaseStatement statement, Execution execution, Preparer preparer) {
        this.statement = statement;
        this.execution = execution;
        this.session = execution.session;
        this.preparer = preparer;
        this.results = new Results(session);
    }

    /** A claim whose tables turn out to have changed is planned and run once more. */
    Results run(String sql, Plan plan) throws SQLException {
        Plan ready = session.exclusively(() -> Claims.prepareTables(session, plan))
                ? session.plan(sql, execution.binds)
                : plan;
        try {
            return run(ready);
        } catch (SQLException e) {
            boolean stale = ready.steps.size() == 1
                    && ready.steps.get(0) instanceof ClaimStatements
                    && session.errors.classify(e).suggestsSchemaChange()
                    && !session.transaction.hasSomethingToLose();
            if (!stale) {
                throw e;
            }
            session.transaction.dropIfIdle();
            Plan fresh = session.plan(sql, execution.binds);
            if (fresh == ready) {
                throw e;
            }
            return run(sql, fresh);
        }
    }

    private Results run(Plan plan) throws SQLException {
        try {
            for (Step step : plan.steps) {
                execution.forgetDraws();
                session.exclusively(() -> plan.outMarkers.isEmpty() ? run(step) : runReturning(step));
            }
        } catch (SQLException e) {
            results.close();
            throw e;
        }
        if (results.isEmpty()) {
            results.add(0);
        }
        return results;
    }

    /** A change of several rows is undone, since only one can be returned. */
    private boolean runReturning(Step step) throws SQLException {
        Work<Boolean> returning = () -> run(step).takeReturnedRow();
        return step instanceof ClaimStatements ? atomically(returning) : returning.run();
    }

    private <T> T atomically(Work<T> work) throws SQLException {
        return session.transaction.within(() -> session.transaction.savepoints().allOrNothing(true, work));
    }

    private Results run(Step step) throws SQLException {
        if (step instanceof Control) {
            session.obey((Control) step);
        } else if (step instanceof Ordinary) {
            show(send((Ordinary) step));
        } else if (step instanceof SequenceChange) {
            Sequences.of(session).change(session, (SequenceChange) step);
        } else if (step instanceof Atomic) {
            runAtomic((Atomic) step);
        } else {
            session.transaction.outlastingDeadlocks(() -> runClaim((ClaimStatements) step));
        }
        return results;
    }

    private Results runClaim(ClaimStatements claim) throws SQLException {
        if (claim.claim.action.returnsRows()) {
            long maxRows = statement.getMaxRows() == 0 ? Amount.UNLIMITED : statement.getMaxRows();
            Cursor cursor = Claims.open(execution, claim, maxRows, statement.rowsPerFetch());
            results.add(Wrappers.claimResultSet(statement, new ClaimedRows(execution, claim, cursor)));
        } else {
            List<Row> unread = new ArrayList<>();
            results.add(Claims.change(execution, claim, Amount.UNLIMITED, unread));
            Row.closeAll(unread);
        }
        return results;
    }

    private void runAtomic(Atomic atomic) throws SQLException {
        atomically(() -> {
            long count = 0;
            for (Ordinary change : atomic.changes) {
                count += send(change).getUpdateCount();
            }
            if (atomic.query == null) {
                results.add(count);
            } else {
                show(send(atomic.query));
            }
            return count;
        });
    }

    private void show(PreparedStatement ran) throws SQLException {
        ResultSet rows = ran.getResultSet();
        if (rows == null) {
            results.add(ran.getUpdateCount());
        } else {
            results.addReal(Wrappers.resultSet(statement.connection, statement, rows, statement.reading));
        }
    }

    private PreparedStatement send(Ordinary ordinary) throws SQLException {
        results.noteDraws(ordinary.sql, execution, preparer);
        session.before(ordinary);
        PreparedStatement real = results.keep(preparer.prepare(session.connection, ordinary.sql.text));
        statement.copySettingsTo(real);
        execution.run(real, ordinary.sql, List.of());
        session.after(ordinary);
        return real;
    }
}
