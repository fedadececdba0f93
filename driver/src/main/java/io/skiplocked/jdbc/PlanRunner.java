package io.skiplocked.jdbc;

import io.skiplocked.claim.Claims;
import io.skiplocked.claim.Cursor;
import io.skiplocked.connection.Execution;
import io.skiplocked.connection.Session;
import io.skiplocked.database.Failure;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Step;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** Runs the steps of a plan that the real driver cannot run alone. */
final class PlanRunner {
    private final BaseStatement statement;
    private final Execution execution;
    private final Session session;
    private final Preparer preparer;
    private final Results results = new Results();

    PlanRunner(BaseStatement statement, Execution execution, Preparer preparer) {
        this.statement = statement;
        this.execution = execution;
        this.session = execution.session;
        this.preparer = preparer;
    }

    /** A claim whose tables turn out to have changed is planned and run once more. */
    Results run(String sql, Plan plan) throws SQLException {
        Plan ready = session.exclusively(() -> Claims.prepareTables(session, plan)) ? session.plan(sql, true) : plan;
        try {
            return run(ready);
        } catch (SQLException e) {
            boolean stale = ready.steps.size() == 1
                    && ready.steps.get(0) instanceof ClaimStatements
                    && session.database().classify(e) == Failure.UNKNOWN_NAME
                    && !session.transaction.hasSomethingToLose();
            if (!stale) {
                throw e;
            }
            session.transaction.dropIfIdle();
            Plan fresh = session.plan(sql, true);
            if (fresh == ready) {
                throw e;
            }
            return run(sql, fresh);
        }
    }

    private Results run(Plan plan) throws SQLException {
        try {
            for (Step step : plan.steps) {
                session.exclusively(() -> run(step));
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

    private Results run(Step step) throws SQLException {
        if (step instanceof Control) {
            session.transaction.obey((Control) step);
        } else if (step instanceof Ordinary) {
            runOrdinary((Ordinary) step);
        } else {
            ClaimStatements claim = (ClaimStatements) step;
            long maxRows = statement.getMaxRows() == 0 ? Amount.UNLIMITED : statement.getMaxRows();
            Cursor cursor = Claims.open(execution, claim, maxRows, statement.rowsPerFetch());
            results.add(Wrappers.claimResultSet(statement, new ClaimedRows(execution, claim, cursor)));
        }
        return results;
    }

    private void runOrdinary(Ordinary ordinary) throws SQLException {
        session.before(ordinary);
        PreparedStatement real = preparer.prepare(session.connection, ordinary.sql.text);
        results.keep(real);
        statement.copySettingsTo(real);
        if (execution.run(real, ordinary.sql, List.of())) {
            results.add(Wrappers.resultSet(session, statement, real.getResultSet()));
        } else {
            results.add(real.getUpdateCount());
        }
        session.after(ordinary);
    }
}
