package io.skiplocked.sequence;

import io.skiplocked.connection.Hold;
import io.skiplocked.connection.Session;
import io.skiplocked.database.Database;
import io.skiplocked.database.Queries;
import io.skiplocked.database.Task;
import io.skiplocked.sql.model.SequenceChange;
import io.skiplocked.sql.model.SequenceName;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Draws values from sequences. A block is committed on a side connection before any of it is used. */
public final class Sequences {
    private static final int EXHAUSTED = 8004;

    private final Map<String, Stock> stocks = new ConcurrentHashMap<>();

    private Sequences() {}

    public static Sequences of(Session session) {
        return session.peers().shared(Sequences.class, peers -> new Sequences());
    }

    /** Like any DDL on the sources, it commits. */
    public void change(Session session, SequenceChange change) throws SQLException {
        SequenceTable table = new SequenceTable(session.database(), change.sequence);
        if (session.transaction.isOpen()) {
            session.transaction.commit();
        }
        session.transaction.within(() -> {
            session.transaction.beforeWrite();
            if (change.spec == null) {
                table.drop(session.connection, change.lenient);
            } else {
                table.create(session.connection, change.spec, change.lenient);
            }
            return true;
        });
        if (session.transaction.isOpen()) {
            session.transaction.commit();
        }
        stocks.remove(change.sequence.toString());
    }

    public long next(Session session, SequenceName sequence) throws SQLException {
        if (sequence.nativeQuery != null) {
            return Queries.list(session.connection, sequence.nativeQuery, row -> row.getLong(1))
                    .get(0);
        }
        Stock stock = stocks.computeIfAbsent(sequence.toString(), name -> new Stock());
        while (true) {
            Block block = stock.blockFor(session);
            if (block == null) {
                // No lock is held meanwhile: on SQLite, the writer that this waits for may want a value too.
                block = reserve(session, new SequenceTable(session.database(), sequence), stock);
                long index = block.take();
                stock.add(block);
                return value(block, index, sequence);
            }
            long index = block.take();
            if (index >= 0) {
                return value(block, index, sequence);
            }
            stock.remove(block);
        }
    }

    private static long value(Block block, long index, SequenceName sequence) throws SQLException {
        return block.spec
                .value(index)
                .orElseThrow(() -> new SQLDataException(
                        "skiplocked: sequence " + sequence + " has reached its limit (ORA-08004).",
                        "2200H",
                        EXHAUSTED));
    }

    private static Block reserve(Session session, SequenceTable table, Stock stock) throws SQLException {
        Database database = session.database();
        if (database.hasOneWriter() && session.transaction.hasWritten()) {
            return reserveAsWriter(session, table, stock);
        }
        if (database.hasOneWriter() && !database.hasSideConnections()) {
            return reserveInMemory(session.connection, table, stock);
        }
        long wanted = stock.sizeOfNext();
        long drawnAtLeast = database.hasOneWriter() ? stock.reserved() : 0;
        return session.peers().writers.use(side -> reserveAndCommit(side, table, wanted, drawnAtLeast, database));
    }

    private static Block reserveAndCommit(
            Connection side, SequenceTable table, long wanted, long drawnAtLeast, Database database)
            throws SQLException {
        while (true) {
            try {
                Block block = table.reserve(side, wanted, drawnAtLeast);
                side.commit();
                return block;
            } catch (SQLException e) {
                database.rollBackConflict(side, e);
            }
        }
    }

    /** The application has SQLite's one write lock, so the reservation joins its transaction, and is made again if that is undone. */
    private static Block reserveAsWriter(Session session, SequenceTable table, Stock stock) throws SQLException {
        Block block = table.reserve(session.connection, stock.sizeOfNext(), stock.reserved());
        block.uncommittedIn = session;
        session.transaction.span().hold(stock, Hold.class, () -> new Hold() {
            @Override
            public void beforeCommit() throws SQLException {
                table.raise(session.connection, stock.reserved());
            }

            @Override
            public void release(boolean committed) throws SQLException {
                stock.settle(session, committed);
                if (!committed && !session.connection.isClosed()) {
                    beforeCommit();
                }
            }
        });
        return block;
    }

    /** A database in memory has no side connections. Outside a transaction, SQLite takes a savepoint for one. */
    private static Block reserveInMemory(Connection own, SequenceTable table, Stock stock) throws SQLException {
        Task commit = () -> Queries.run(own, "RELEASE skiplocked_sequence");
        Queries.run(own, "SAVEPOINT skiplocked_sequence");
        try {
            Block block = table.reserve(own, stock.sizeOfNext(), stock.reserved());
            commit.run();
            return block;
        } catch (SQLException e) {
            throw Task.after(e, commit);
        }
    }
}
