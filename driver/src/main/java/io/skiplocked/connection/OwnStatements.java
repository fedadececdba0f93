package io.skiplocked.connection;

import io.skiplocked.database.Queries;
import io.skiplocked.sql.model.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The driver's own statements on one connection, prepared once and lent out. */
final class OwnStatements {
    private static final int MOST = 64;

    /** A prepared statement on loan. Closing it gives it back, unless it is not worth keeping. */
    final class Loan implements AutoCloseable {
        final PreparedStatement statement;

        private final @Nullable Sql keptAs;
        private final int lent = generation.get();
        private @Nullable ResultSet result;
        private boolean sound;

        Loan(PreparedStatement statement, @Nullable Sql keptAs) {
            this.statement = statement;
            this.keptAs = keptAs;
        }

        /** Notes that the statement has run without error, and returns its result set if it has one. */
        @Nullable
        ResultSet ran(boolean hasResult) throws SQLException {
            sound = true;
            result = hasResult ? statement.getResultSet() : null;
            return result;
        }

        @Override
        public void close() throws SQLException {
            if (result != null) {
                result.close();
            }
            PreparedStatement surplus = sound && keptAs != null ? giveBack(keptAs, statement, lent) : statement;
            if (surplus != null) {
                surplus.close();
            }
        }
    }

    final Connection own;
    /** The least recently used first. */
    private final Map<String, PreparedStatement> idle = new LinkedHashMap<>();

    private final AtomicInteger generation = new AtomicInteger();

    OwnStatements(Connection own) {
        this.own = own;
    }

    /** A statement of another connection, or one that gets a timeout, is not kept. */
    Loan borrow(Connection on, Sql sql, boolean scrolls, boolean keep) throws SQLException {
        boolean kept = keep && on == own;
        PreparedStatement statement = kept ? take(sql) : null;
        if (statement != null && scrolls && statement.getResultSetType() == ResultSet.TYPE_FORWARD_ONLY) {
            statement.close();
            statement = null;
        }
        if (statement == null) {
            statement = Queries.unlimited(
                    scrolls
                            ? on.prepareStatement(
                                    sql.text, ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
                            : on.prepareStatement(sql.text));
        }
        return new Loan(statement, kept ? sql : null);
    }

    @Nullable
    String ask(Sql sql, List<?> arguments) throws SQLException {
        try (Loan loan = borrow(own, sql, false, true)) {
            new SlotBinder(loan.statement, Binds.NONE, arguments, null).bind(sql, 0);
            ResultSet result = loan.ran(loan.statement.execute());
            return result != null && result.next() ? result.getString(1) : null;
        }
    }

    int change(Sql sql, List<?> arguments) throws SQLException {
        try (Loan loan = borrow(own, sql, false, true)) {
            new SlotBinder(loan.statement, Binds.NONE, arguments, null).bind(sql, 0);
            int count = loan.statement.executeUpdate();
            loan.ran(false);
            return count;
        }
    }

    /** A statement keeps the schema that was in use when it was prepared. */
    void discard() throws SQLException {
        for (PreparedStatement statement : takeAll()) {
            statement.close();
        }
    }

    private synchronized @Nullable PreparedStatement take(Sql sql) {
        return idle.remove(sql.text);
    }

    private synchronized List<PreparedStatement> takeAll() {
        List<PreparedStatement> all = new ArrayList<>(idle.values());
        idle.clear();
        generation.incrementAndGet();
        return all;
    }

    /** Returns the statement that there is no room for, if any. */
    private synchronized @Nullable PreparedStatement giveBack(Sql sql, PreparedStatement statement, int lent) {
        if (lent != generation.get() || idle.putIfAbsent(sql.text, statement) != null) {
            return statement;
        }
        return idle.size() > MOST ? idle.remove(idle.keySet().iterator().next()) : null;
    }
}
