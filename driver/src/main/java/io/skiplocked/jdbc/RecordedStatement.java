package io.skiplocked.jdbc;

import io.skiplocked.connection.Bind;
import io.skiplocked.connection.Binds;
import io.skiplocked.connection.Execution;
import io.skiplocked.connection.SlotBinder;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.Atomic;
import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.SequenceChange;
import io.skiplocked.sql.model.Step;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A prepared statement whose plan the driver runs. It records the binds, to make them again on each real statement. */
public abstract class RecordedStatement extends PreparedBase {
    @Receives("PreparedStatement\\.set.*")
    final InvocationHandler recorder = (self, setter, arguments) -> record(setter, arguments);

    private final String sql;
    private final int markers;
    private final Preparer preparer;
    private final Binds binds;
    private final SourceValues values;
    private final List<Binds> batch = new ArrayList<>();
    private @Nullable Statement described;

    RecordedStatement(ConnectionWrapper connection, Statement settings, String sql, Plan plan, Preparer preparer) {
        super(connection, settings);
        this.sql = sql;
        this.markers = plan.markers;
        this.preparer = preparer;
        this.binds = new Binds(plan.markers);
        this.values = new SourceValues(session, plan.reading);
        this.reading = plan.reading;
    }

    private @Nullable Object record(Method setter, Object[] arguments) throws SQLException {
        if (setter.getName().equals("setNull")) {
            arguments[1] = values.nullType((Integer) arguments[1]);
        }
        if (setter.getName().equals("setObject") && arguments.length > 2 && arguments[2] instanceof Integer) {
            arguments[2] = values.nullType((Integer) arguments[2]);
        }
        Bind substitute = values.substitute(arguments[1]);
        binds.set((Integer) arguments[0], substitute == null ? Bind.of(setter, arguments) : substitute);
        return null;
    }

    /** Planned at each use, since the statement may outlive a change of schema. */
    private Plan plan() throws SQLException {
        return session.plan(sql, binds);
    }

    @Override
    public void clearParameters() {
        binds.clear();
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return runQuery(sql, plan(), binds.snapshot(), preparer);
    }

    @Override
    public boolean execute() throws SQLException {
        return run(sql, plan(), binds.snapshot(), preparer).resultSet() != null;
    }

    @Override
    public int executeUpdate() throws SQLException {
        return (int) executeLargeUpdate();
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return runUpdate(sql, plan(), binds.snapshot(), preparer);
    }

    @Override
    public void addBatch() {
        batch.add(binds.snapshot());
    }

    @Override
    public void clearBatch() {
        batch.clear();
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Batches.narrow(executeLargeBatch());
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        List<Binds> entries = List.copyOf(batch);
        batch.clear();
        Plan plan = session.plan(sql, true);
        if (plan.steps.size() != 1
                || !(plan.steps.get(0) instanceof Ordinary)
                || entries.stream()
                        .anyMatch(entry ->
                                plan.dependsOnBinds && !entry.timeMarkers().isEmpty())) {
            return Batches.singly(
                    entries.size(), i -> runUpdate(sql, session.plan(sql, entries.get(i)), entries.get(i), preparer));
        }
        Ordinary change = (Ordinary) plan.steps.get(0);
        Results results = new Results(session);
        show(results);
        return session.exclusively(() -> {
            session.errors.running(reading);
            PreparedStatement real = results.keep(preparer.prepare(session.connection, change.sql.text));
            real.setQueryTimeout(getQueryTimeout());
            for (Binds entry : entries) {
                Execution execution = new Execution(session, entry, connection.supplies, 0);
                results.noteDraws(change.sql, execution, preparer);
                new SlotBinder(real, entry, List.of(), execution).bind(change.sql, 0);
                real.addBatch();
            }
            session.before(change);
            long[] counts = Batches.widen(real.executeBatch());
            session.after(change);
            return counts;
        });
    }

    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        List<Step> steps = plan().steps;
        Step last = steps.isEmpty() ? null : steps.get(steps.size() - 1);
        last = last instanceof Atomic ? ((Atomic) last).query : last;
        if (last == null
                || last instanceof Control
                || last instanceof SequenceChange
                || (last instanceof ClaimStatements && !((ClaimStatements) last).claim.action.returnsRows())) {
            return null;
        }
        closeDescribed();
        ClaimStatements claim = last instanceof ClaimStatements ? (ClaimStatements) last : null;
        PreparedStatement real =
                session.connection.prepareStatement((claim == null ? ((Ordinary) last).sql : claim.columns()).text);
        described = real;
        ResultSetMetaData columns = session.exclusively(() -> session.transaction.aside(real::getMetaData));
        return columns == null
                ? null
                : Wrappers.columns(columns, claim == null ? 0 : claim.hiddenColumns(columns), reading);
    }

    @Override
    public ParameterMetaData getParameterMetaData() {
        return Wrappers.markers(markers);
    }

    @Override
    public void close() throws SQLException {
        closeDescribed();
        super.close();
    }

    private void closeDescribed() throws SQLException {
        if (described != null) {
            described.close();
        }
    }
}
