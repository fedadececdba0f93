package io.skiplocked.lock;

import io.skiplocked.connection.Hold;
import io.skiplocked.connection.Peers;
import io.skiplocked.connection.Session;
import io.skiplocked.connection.Work;
import java.math.BigDecimal;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One span's token: its entry is made with the first swap, renewed by the heartbeat, and deleted by the fence. */
final class Lease implements Hold {
    private static final SecureRandom TOKENS = new SecureRandom();

    private final Session session;
    private final Peers peers;
    private final LeaseTable entries;
    private final Heartbeat heartbeat;
    private final BigDecimal seconds;
    /** 0 while there is no entry. */
    private volatile long token;

    private volatile long renewed;
    /** How many rows the token has been written to. */
    private int rows;

    private volatile Work.@Nullable On<Boolean> witnessIsFree;

    Lease(Session session, LeaseTable entries) {
        this.session = session;
        this.peers = session.peers();
        this.entries = entries;
        this.heartbeat = peers.shared(Heartbeat.class, Heartbeat::new);
        this.seconds = BigDecimal.valueOf(session.options.leaseTime.toMillis(), 3);
    }

    long token() {
        return token;
    }

    static long newToken() {
        return Math.max(1, TOKENS.nextLong() >>> 1);
    }

    /**
     * Makes or renews the entry in a side transaction that the caller then commits. Returns its
     * token, or 0 if the entry has been reaped.
     */
    long enter(Connection side) throws SQLException {
        if (token != 0) {
            return LeaseTable.run(side, entries.sql.renew, token, seconds) > 0 ? token : 0;
        }
        long fresh = newToken();
        renewed = System.nanoTime();
        LeaseTable.run(side, entries.sql.insert, fresh, heartbeat.worker, seconds);
        return fresh;
    }

    /** Notes that the transaction of {@link #enter} has committed. */
    void entered(long committed, int swapped) {
        token = committed;
        rows += swapped;
        heartbeat.add(this);
    }

    /** Frees so many rows by dropping the entry, if they are all that it has. */
    boolean dropIfOnly(int unwanted) throws SQLException {
        boolean all = unwanted == rows;
        if (all) {
            release(false);
        }
        return all;
    }

    /** Names a test of a row that the application's transaction has locked. If it is ever free, that has ended. */
    void witness(Work.On<Boolean> isFree) {
        if (witnessIsFree == null) {
            witnessIsFree = isFree;
        }
    }

    /** Renews the entry once a third of its time has passed. */
    boolean renewIfDue() throws SQLException {
        long renewing = token;
        long now = System.nanoTime();
        boolean done = renewing != 0
                && now - renewed >= session.options.leaseTime.toNanos() / 3
                && peers.writers.use(side -> entries.change(side, entries.sql.renew, renewing, seconds));
        if (done) {
            renewed = now;
        }
        return done;
    }

    /** Deletes the entry if the server has ended its transaction, which the application may not learn for a while. */
    boolean dropIfOrphaned(long leastAgeNanos) throws SQLException {
        long suspect = token;
        Work.On<Boolean> witness = witnessIsFree;
        return suspect != 0
                && witness != null
                && System.nanoTime() - renewed >= leastAgeNanos
                && peers.writers.use(side -> {
                    boolean orphaned = witness.run(side);
                    peers.database.rollBack(side);
                    return orphaned && entries.change(side, entries.sql.delete, suspect);
                });
    }

    /** The fence. This one delete frees every row atomically with the work, and fails if they were reaped. */
    @Override
    public void beforeCommit() throws SQLException {
        heartbeat.remove(this);
        if (token != 0 && session.change(entries.sql.delete, List.of(token)) == 0) {
            throw lapsed();
        }
    }

    SQLException lapsed() {
        peers.endpoint.counters.lostLeases.increment();
        return session.errors.lost(
                "its lease lapsed or was released, and other workers may have its rows (a worker must not stand still"
                        + " for longer than skiplocked.lease.time)",
                null);
    }

    @Override
    public void release(boolean committed) throws SQLException {
        heartbeat.remove(this);
        if (token != 0 && !committed) {
            entries.delete(token);
        }
        token = 0;
        rows = 0;
        witnessIsFree = null;
    }
}
