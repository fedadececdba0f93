package io.skiplocked.connection;

import io.skiplocked.database.Database;
import io.skiplocked.option.Options;
import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Effect;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Reading;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.Target;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The driver's side of one application connection. */
public final class Session {
    private static final System.Logger LOG = System.getLogger("io.skiplocked");

    public final Connection connection;
    public final Options options;
    public final Transaction transaction;

    public final Errors errors = new Errors(this);
    public final OpenResults results = new OpenResults();
    final OwnStatements statements;

    private final Endpoint endpoint;
    /** Held while the driver runs statements of its own. {@code cancel} and {@code abort} never take it. */
    private final ReentrantLock busy = new ReentrantLock();

    private final AtomicBoolean closed = new AtomicBoolean();
    private Peers peers;
    private int isolation = Connection.TRANSACTION_NONE;
    private boolean settingsChanged;

    private long streamTimeoutMillis = Control.RESET;
    /** What the open transaction has changed, since a rollback may change it back. */
    private final Set<Effect> pending = EnumSet.noneOf(Effect.class);

    private Session(Connection connection, Endpoint endpoint, Database database) throws SQLException {
        this.connection = connection;
        this.statements = new OwnStatements(connection);
        this.endpoint = endpoint;
        this.options = endpoint.options;
        this.peers = endpoint.peers(database);
        this.transaction = new Transaction(
                this, database.hasOneWriter() ? new LateBoundaries(statements, peers) : new Boundaries(connection));
    }

    /** Takes over a real connection. Sessions with equal keys share caches and side connections. */
    public static Session open(Connection connection, Object key, Options options, Connector sideConnector)
            throws SQLException {
        Endpoint endpoint = Endpoint.join(key, options, sideConnector);
        try {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            Database database = Database.of(connection);
            database.start(connection, options.source != Source.TARGET);
            Session session = new Session(connection, endpoint, database);
            session.transaction.setAutoCommit(autoCommit);
            return session;
        } catch (SQLException | RuntimeException e) {
            endpoint.leave();
            connection.close();
            throw e;
        }
    }

    public Peers peers() {
        return peers;
    }

    public Database database() {
        return peers.database;
    }

    public Plan plan(String sql, boolean prepared) throws SQLException {
        return plan(sql, prepared, Set.of());
    }

    /** The plan for these binds, which may differ from the text's own if they hold times. */
    public Plan plan(String sql, Binds binds) throws SQLException {
        Plan plan = plan(sql, true);
        Set<Integer> times = plan.dependsOnBinds ? binds.timeMarkers() : Set.of();
        return times.isEmpty() ? plan : plan(sql, true, times);
    }

    private Plan plan(String sql, boolean prepared, Set<Integer> timeMarkers) throws SQLException {
        requireOpen();
        try {
            readSettings();
            Plan plan = peers.plans.plan(sql, prepared, timeMarkers, this::readTable);
            if (plan.reading.contradictsGuess()) {
                endpoint.doubtOracle();
            }
            if (plan.reading.hasEmptyString) {
                allowEmptyAsNull(plan.reading);
            }
            if (LOG.isLoggable(Level.DEBUG)) {
                PlanLog.write(LOG, sql, plan, database().target);
            }
            return plan;
        } catch (SQLException e) {
            throw errors.failed(e);
        }
    }

    /** Only Oracle stores an empty string as null, so that is not done on a guess that has proved unsafe. */
    public void allowEmptyAsNull(Reading reading) throws SQLException {
        if (reading.guessed && endpoint.doubtsOracle()) {
            throw Refusal.of(
                    "this statement has an empty string, which Oracle alone takes for NULL, and this URL has also seen"
                            + " SQL that is not Oracle's",
                    "Set skiplocked.source to oracle, sqlserver, sqlmx or target");
        }
    }

    /** What the catalog says about a table, by the spelling that the target would look for. */
    public @Nullable TableInfo table(@Nullable String schema, String name) throws SQLException {
        readSettings();
        return peers.plans.table(schema, name, this::readTable);
    }

    private @Nullable TableInfo readTable(@Nullable String schema, String name) throws SQLException {
        return transaction
                .aside(() -> Optional.ofNullable(database().catalog.table(connection, schema, name)))
                .orElse(null);
    }

    private void readSettings() throws SQLException {
        if (settingsChanged) {
            statements.discard();
            peers = endpoint.peers(transaction.aside(() -> Database.of(connection)));
            isolation = Connection.TRANSACTION_NONE;
            settingsChanged = false;
        }
    }

    /** Notes that the schema in use, the isolation level or another setting may have changed. */
    public void settingsChanged() {
        settingsChanged = true;
        pending.add(Effect.SETTING);
        transaction.advance(Transaction.Progress.SET_UP);
    }

    public void setIsolation(int level) throws SQLException {
        // A transaction that is under way keeps its level, unless it has nothing to lose.
        transaction.dropIfIdle();
        int running = transaction.isUnderWay() ? isolation() : Connection.TRANSACTION_NONE;
        if (transaction.isUnderWay() && database().commitsOnIsolationChange()) {
            transaction.commit();
            running = Connection.TRANSACTION_NONE;
        }
        connection.setTransactionIsolation(level);
        transaction.obey(new Control(Control.Kind.TRANSACTION_ISOLATION, "", running));
        isolation = level;
    }

    /** Does what a statement of control says. */
    public void obey(Control control) throws SQLException {
        switch (control.kind) {
            case SESSION_ISOLATION:
                if (control.value != isolation()) {
                    setIsolation((int) control.value);
                }
                break;
            case ABORT_ON_ERROR:
                errors.abortOnError(control.value == 1);
                break;
            case STREAM_TIMEOUT:
                streamTimeoutMillis = control.value;
                break;
            default:
                transaction.obey(control);
        }
    }

    public long streamTimeoutNanos() {
        if (streamTimeoutMillis == Control.RESET) {
            return options.streamTimeout == null ? Long.MAX_VALUE : options.streamTimeout.toNanos();
        }
        return streamTimeoutMillis == Control.FOREVER
                ? Long.MAX_VALUE
                : TimeUnit.MILLISECONDS.toNanos(streamTimeoutMillis);
    }

    public int isolation() throws SQLException {
        if (transaction.isolation() != Connection.TRANSACTION_NONE) {
            return transaction.isolation();
        }
        if (isolation == Connection.TRANSACTION_NONE) {
            isolation = connection.getTransactionIsolation();
        }
        return isolation;
    }

    /** Whether the transaction may have locked rows other than by claiming them. Under SERIALIZABLE, InnoDB's reads do. */
    public boolean mayHoldUnclaimedRows() throws SQLException {
        return transaction.hasWritten() || isolation() == Connection.TRANSACTION_SERIALIZABLE;
    }

    public Database.Sight sight() throws SQLException {
        return database().sight(isolation());
    }

    /** Reads on a connection that sees the newest committed rows and this transaction's own changes. */
    public <T> T current(Work.On<T> reads) throws SQLException {
        boolean written = transaction.hasWritten();
        if (sight() != Database.Sight.STALE || (database().hasOneWriter() && (written || results.areAllClosed()))) {
            return reads.run(connection);
        }
        return peers.readers.use(side -> {
            // Other transactions' changes show too, but those rows are locked and will be skipped.
            if (written) {
                side.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
            }
            return reads.run(side);
        });
    }

    /** Runs a short statement that no cancellation may interrupt, and returns its first value, if it has one. */
    public @Nullable String ask(Sql sql, List<?> arguments) throws SQLException {
        return statements.ask(sql, arguments);
    }

    /** Runs a short change that no cancellation may interrupt, and returns its count. */
    public int change(Sql sql, List<?> arguments) throws SQLException {
        return statements.change(sql, arguments);
    }

    /** Must come before an ordinary statement is sent. */
    public void before(Ordinary statement) throws SQLException {
        transaction.before(statement);
    }

    /** Must follow an ordinary statement that succeeded. */
    public void after(Ordinary statement) {
        if (statement.effect == Effect.SETTING) {
            settingsChanged();
        } else if (statement.effect == Effect.SCHEMA) {
            endpoint.schemaChanged();
            pending.add(Effect.SCHEMA);
        }
        transaction.after(statement);
    }

    void transactionEnded() {
        if (!pending.isEmpty()) {
            settingsChanged |=
                    pending.remove(Effect.SETTING) && database().target.has(Target.Feature.TRANSACTIONAL_DDL);
            if (pending.remove(Effect.SCHEMA)) {
                endpoint.schemaChanged();
            }
        }
    }

    /** Runs the driver's own statements, and draws the consequences of a failure. */
    public <T> T exclusively(Work<T> work) throws SQLException {
        busy.lock();
        try {
            requireOpen();
            return work.run();
        } catch (SQLException e) {
            throw busy.getHoldCount() == 1 ? errors.failed(e) : e;
        } finally {
            busy.unlock();
            if (closed.get()) {
                transaction.spans.endAfter(null, false);
            }
        }
    }

    public boolean isClosed() {
        return closed.get();
    }

    public void requireOpen() throws SQLException {
        if (closed.get()) {
            throw new SQLNonTransientConnectionException("skiplocked: the connection is closed.", "08003");
        }
    }

    /** Rolls back first, since a server takes a moment to notice a closed socket, and a pool below keeps it open. */
    public void close() throws SQLException {
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        try (Connection real = connection) {
            if ((!transaction.spans.isEmpty() || transaction.hasWritten()) && busy.tryLock()) {
                try {
                    transaction.abandon(new SQLException());
                } finally {
                    busy.unlock();
                }
            }
        } finally {
            letGo();
        }
    }

    public void abort(Executor executor) throws SQLException {
        connection.abort(executor);
        if (closed.compareAndSet(false, true)) {
            executor.execute(this::closeAborted);
        }
    }

    /** Embedded databases ignore {@code abort}, and their rows would stay locked. */
    private void closeAborted() {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.log(Level.DEBUG, "Closing an aborted connection failed (SQLState {0})", e.getSQLState());
        } finally {
            letGo();
        }
    }

    private void letGo() {
        transaction.spans.endAfter(null, false);
        endpoint.leave();
    }
}
