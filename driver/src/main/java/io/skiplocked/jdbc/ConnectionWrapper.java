package io.skiplocked.jdbc;

import static java.util.stream.Collectors.joining;

import io.skiplocked.connection.Session;
import io.skiplocked.connection.Transaction;
import io.skiplocked.database.Task;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Reading;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Arrays;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Plans each text, and tells the session of every call that ends a transaction or changes a setting. */
public abstract class ConnectionWrapper extends Unwrapping implements Connection {

    final Session session;
    final SessionSupplies supplies;

    private final Connection real;
    private final Transaction transaction;

    private final Object extras;

    /** The extras are what {@code unwrap} offers beyond JDBC. */
    ConnectionWrapper(Session session, Object extras) {
        this.extras = extras;
        this.session = session;
        this.supplies = new SessionSupplies(session);
        this.real = session.connection;
        this.transaction = session.transaction;
    }

    @Receives
    @Override
    final Connection real() {
        return real;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (type == Session.class) {
            return type.cast(session);
        }
        return type.isInterface() && type.isInstance(extras) ? type.cast(extras) : exposing(super.unwrap(type), this);
    }

    /** Once the application has a real object, which leads to the real connection, the driver no longer sees all that it does. */
    final <T> T exposing(T unwrapped, Object wrapper) {
        if (unwrapped != wrapper) {
            transaction.expose();
            session.results.loseTrack();
        }
        return unwrapped;
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(extras) || super.isWrapperFor(type);
    }

    @Override
    public Statement createStatement() throws SQLException {
        return Wrappers.statement(this, real.createStatement());
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        return statement(type, concurrency, real::createStatement);
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        return statement(
                type,
                concurrency,
                (realType, realConcurrency) -> real.createStatement(realType, realConcurrency, holdability));
    }

    private interface Creator {
        Statement create(int type, int concurrency) throws SQLException;
    }

    /** A claim's result set scrolls and updates by itself, so the target need not support either. */
    private Statement statement(int type, int concurrency, Creator creator) throws SQLException {
        boolean supported = real.getMetaData().supportsResultSetConcurrency(type, concurrency)
                || !session.database().hasOneWriter();
        Statement statement = supported ? creator.create(type, concurrency) : real.createStatement();
        return Wrappers.statement(this, statement).askedFor(type, concurrency);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return prepare(sql, Connection::prepareStatement);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        return prepare(sql, Preparer.returning(generatedKeys));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
        return prepare(sql, Preparer.returning(keyColumns));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
        return prepare(sql, Preparer.returning(folded(keyColumns)));
    }

    /** PostgreSQL's driver quotes the names of generated columns, which the sources take in any case. */
    final String @Nullable [] folded(String @Nullable [] names) {
        return names == null || session.options.source == Source.TARGET
                ? names
                : Arrays.stream(names).map(session.database().target::fold).toArray(String[]::new);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        return askedFor(prepare(sql, (on, text) -> on.prepareStatement(text, type, concurrency)), type, concurrency);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        return askedFor(
                prepare(sql, (on, text) -> on.prepareStatement(text, type, concurrency, holdability)),
                type,
                concurrency);
    }

    @Override
    public CallableStatement prepareCall(String sql) throws SQLException {
        return call(sql, Connection::prepareCall);
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        return askedFor(call(sql, (on, text) -> on.prepareCall(text, type, concurrency)), type, concurrency);
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        return askedFor(
                call(sql, (on, text) -> on.prepareCall(text, type, concurrency, holdability)), type, concurrency);
    }

    private PreparedStatement prepare(String sql, Preparer preparer) throws SQLException {
        Plan plan = session.plan(sql, true);
        if (!plan.outMarkers.isEmpty()) {
            throw Refusal.of("RETURNING INTO needs OUT parameters", "Use prepareCall, or getGeneratedKeys");
        }
        return plan.direct == null
                ? Wrappers.recorded(this, real.createStatement(), sql, plan, preparer)
                : Wrappers.prepared(this, prepareDirect(plan.direct, plan.reading, preparer), plan);
    }

    /** Embedded databases look the tables up here already. */
    private PreparedStatement prepareDirect(Ordinary statement, Reading reading, Preparer preparer)
            throws SQLException {
        try {
            return preparer.prepare(real, statement.sql.text);
        } catch (SQLException e) {
            session.errors.running(reading);
            throw session.errors.failed(e);
        }
    }

    private CallableStatement call(String sql, Preparer preparer) throws SQLException {
        Plan plan = session.plan(sql, true);
        return plan.direct == null
                ? Wrappers.recordedCall(this, real.createStatement(), sql, plan, Connection::prepareStatement)
                : Wrappers.callable(this, (CallableStatement) prepareDirect(plan.direct, plan.reading, preparer), plan);
    }

    private static <T extends Statement> T askedFor(T statement, int type, int concurrency) {
        ((BaseStatement) statement).askedFor(type, concurrency);
        return statement;
    }

    @Override
    public String nativeSQL(String sql) throws SQLException {
        Plan plan = session.plan(sql, false);
        return plan.direct != null
                ? real.nativeSQL(plan.direct.sql.text)
                : plan.steps.stream().flatMap(step -> step.describe().stream()).collect(joining(";\n"));
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        return Wrappers.metaData(this, real.getMetaData());
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        session.requireOpen();
        return transaction.isAutoCommit();
    }

    @Override
    public void setAutoCommit(boolean on) throws SQLException {
        run(() -> transaction.setAutoCommit(on));
    }

    @Override
    public void commit() throws SQLException {
        run(transaction.isOpen() ? transaction::commit : real::commit);
    }

    @Override
    public void rollback() throws SQLException {
        run(transaction.isOpen() ? transaction::rollback : real::rollback);
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        return session.exclusively(() -> transaction.savepoints().set(null));
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        return session.exclusively(() -> transaction.savepoints().set(name));
    }

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        run(() -> transaction.savepoints().rollbackTo(savepoint));
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        run(() -> transaction.savepoints().release(savepoint));
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        run(() -> session.setIsolation(level));
    }

    @Override
    public void setCatalog(String catalog) throws SQLException {
        real.setCatalog(catalog);
        session.settingsChanged();
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        real.setSchema(schema);
        session.settingsChanged();
    }

    @Override
    public boolean isClosed() throws SQLException {
        // An application that hears this of a broken connection will not call close.
        if (real.isClosed()) {
            session.close();
        }
        return session.isClosed();
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }

    @Override
    public void abort(Executor executor) throws SQLException {
        session.abort(executor);
    }

    private void run(Task action) throws SQLException {
        session.exclusively(() -> {
            action.run();
            return true;
        });
    }
}
