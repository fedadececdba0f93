package io.skiplocked.jdbc;

import static java.util.Objects.requireNonNull;

import io.skiplocked.claim.Claims;
import io.skiplocked.connection.Binds;
import io.skiplocked.connection.Execution;
import io.skiplocked.connection.OpenResults;
import io.skiplocked.connection.Session;
import io.skiplocked.connection.Work;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Reading;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Step;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What all three kinds of statement do alike. A text that needs nothing runs on the real statement.
 * For any other, the driver runs the plan and holds the results, and the real one only keeps settings.
 */
public abstract class BaseStatement extends Unwrapping implements Statement {
    static final Reading AS_TYPED = new Reading(Source.TARGET, false, false, Set.of());

    final ConnectionWrapper connection;
    final Session session;

    /** How the text that runs, or last ran, was read. */
    Reading reading = AS_TYPED;

    private final Statement real;
    private final OpenResults.Mark realResult;
    private @Nullable String cursorName;
    private int type;
    private int concurrency;
    private int fetchSize;
    private boolean closesOnCompletion;
    /** Null if the real statement has the results. */
    private @Nullable Results results;

    private volatile @Nullable Execution execution;
    private @Nullable ResultSetWrapper lastWrapped;

    BaseStatement(ConnectionWrapper connection, Statement real) {
        this.connection = connection;
        this.session = connection.session;
        this.real = real;
        this.realResult = session.results.newMark();
    }

    @Receives
    @Override
    Statement real() {
        return real;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return connection.exposing(super.unwrap(type), this);
    }

    final BaseStatement askedFor(int resultType, int resultConcurrency) {
        type = resultType;
        concurrency = resultConcurrency;
        return this;
    }

    /** Has the driver run a plan for {@code executeQuery}, which must not change rows and then fail. */
    final ResultSet runQuery(String sql, Plan plan, Binds binds, Preparer preparer) throws SQLException {
        Step only = plan.steps.size() == 1 ? plan.steps.get(0) : null;
        if (only instanceof ClaimStatements && !((ClaimStatements) only).claim.action.returnsRows()) {
            throw Refusal.of(
                    "this statement returns no rows, so it cannot run as a query", "Use executeUpdate or execute");
        }
        return run(sql, plan, binds, preparer).query();
    }

    /** Runs an ordinary statement on the real one. */
    final <T> T send(Ordinary statement, Work<T> call) throws SQLException {
        try {
            discardResults();
            session.errors.running(reading);
            session.before(statement);
            // An empty batch leaves an earlier result as it was.
            boolean wasOpen = realResult.isSet();
            lastWrapped = null;
            realResult.set(true);
            T result = call.run();
            boolean batch = result instanceof int[] || result instanceof long[];
            realResult.set(batch ? wasOpen : result instanceof ResultSet || Boolean.TRUE.equals(result));
            session.after(statement);
            return result;
        } catch (SQLException e) {
            throw session.errors.failed(e);
        }
    }

    /** Has the driver run a plan. */
    final Results run(String sql, Plan plan, Binds binds, Preparer preparer) throws SQLException {
        discardResults();
        session.errors.running(reading);
        Execution started = new Execution(session, binds, connection.supplies, real.getQueryTimeout());
        execution = started;
        Results ran = new PlanRunner(this, started, preparer).run(sql, plan);
        results = ran;
        return ran;
    }

    /** The same for {@code executeUpdate}, which must not lock rows that nobody will read. */
    final long runUpdate(String sql, Plan plan, Binds binds, Preparer preparer) throws SQLException {
        if (plan.outMarkers.isEmpty()
                && plan.steps.stream()
                        .anyMatch(step -> step instanceof ClaimStatements
                                && ((ClaimStatements) step).claim.action.returnsRows())) {
            throw Refusal.of("this claim returns rows, so it cannot run as an update", "Use executeQuery or execute");
        }
        return Math.max(0, run(sql, plan, binds, preparer).updateCount());
    }

    final void show(Results ran) throws SQLException {
        discardResults();
        results = ran;
    }

    private void discardResults() throws SQLException {
        Results last = results;
        if (last != null) {
            results = null;
            last.close();
        }
        if (execution != null) {
            execution = null;
        }
    }

    final int rowsPerFetch() {
        if (fetchSize == 0) {
            return Claims.DEFAULT_FETCH_SIZE;
        }
        // MySQL's driver takes a negative size to mean row by row.
        return Math.max(1, fetchSize);
    }

    final void copySettingsTo(Statement other) throws SQLException {
        other.setMaxRows(real.getMaxRows());
        if (fetchSize != 0) {
            other.setFetchSize(real.getFetchSize());
        }
    }

    /** The same wrapper each time for the same result set. */
    final @Nullable ResultSet wrap(@Nullable ResultSet result) {
        if (result != null && (lastWrapped == null || lastWrapped.real() != result)) {
            lastWrapped = Wrappers.resultSet(connection, this, result, reading);
        }
        return result == null ? null : lastWrapped;
    }

    final @Nullable ResultSet returnedRow() {
        return results == null ? null : results.returnedRow();
    }

    final @Nullable ResultSet openResultSet() {
        return results == null ? lastWrapped : results.resultSet();
    }

    /** The name by which WHERE CURRENT OF finds this statement's result set. */
    final String cursorName() {
        if (cursorName == null) {
            setCursorName("skiplocked_" + Integer.toHexString(System.identityHashCode(this)));
        }
        return requireNonNull(cursorName);
    }

    @Override
    public final void setCursorName(String name) {
        forgetCursorName();
        cursorName = name;
        connection.supplies.name(name, this);
    }

    private void forgetCursorName() {
        if (cursorName != null) {
            connection.supplies.forget(cursorName, this);
        }
    }

    /** Called when the application closes one of this statement's result sets. */
    final void completed(ResultSet closed) throws SQLException {
        if (closed == lastWrapped) {
            realResult.set(false);
        }
        if (closesOnCompletion && results != null) {
            close();
        }
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public @Nullable ResultSet getResultSet() throws SQLException {
        return results == null ? wrap(real.getResultSet()) : results.resultSet();
    }

    @Override
    public int getUpdateCount() throws SQLException {
        return results == null ? real.getUpdateCount() : (int) results.updateCount();
    }

    @Override
    public long getLargeUpdateCount() throws SQLException {
        return results == null ? real.getLargeUpdateCount() : results.updateCount();
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        return results == null ? real.getMoreResults() : results.next(false);
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        return results == null ? real.getMoreResults(current) : results.next(current == KEEP_CURRENT_RESULT);
    }

    @Override
    public @Nullable ResultSet getGeneratedKeys() throws SQLException {
        ResultSet keys = results == null ? null : results.generatedKeys(session);
        return Wrappers.resultSet(connection, this, keys == null ? real.getGeneratedKeys() : keys, reading)
                .asGeneratedKeys();
    }

    @Override
    public int getResultSetType() throws SQLException {
        return type == 0 ? real.getResultSetType() : type;
    }

    @Override
    public int getResultSetConcurrency() throws SQLException {
        return concurrency == 0 ? real.getResultSetConcurrency() : concurrency;
    }

    final boolean scrolls() {
        return type != 0 && type != ResultSet.TYPE_FORWARD_ONLY;
    }

    @Override
    public void setFetchSize(int rows) throws SQLException {
        // Oracle lets the fetch size exceed setMaxRows, and H2 and SQLite do not.
        real.setFetchSize(real.getMaxRows() > 0 ? Math.min(rows, real.getMaxRows()) : rows);
        fetchSize = rows;
    }

    @Override
    public int getFetchSize() throws SQLException {
        return fetchSize == 0 ? real.getFetchSize() : fetchSize;
    }

    @Override
    public void closeOnCompletion() throws SQLException {
        real.closeOnCompletion();
        closesOnCompletion = true;
    }

    @Override
    public void cancel() throws SQLException {
        Execution running = execution;
        if (running == null) {
            real.cancel();
        } else {
            running.cancel();
        }
    }

    @Override
    public void close() throws SQLException {
        try (Statement closing = real) {
            forgetCursorName();
            discardResults();
        }
        realResult.set(false);
    }
}
