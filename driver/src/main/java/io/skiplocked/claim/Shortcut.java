package io.skiplocked.claim;

import io.skiplocked.connection.Session;
import io.skiplocked.database.Database;
import io.skiplocked.lock.Holdings;
import io.skiplocked.lock.Locker;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.target.Target;
import java.sql.SQLException;

/** Decides when a claim does better on its own than with a share of a scan. Every way gives the same rows. */
final class Shortcut {
    private static final int PAIR = 2;

    /** Up to so many workers seldom search at the same time. */
    private static final int FEW = 4;

    /** Claims that keep missing more rows than this have rivals in other processes. */
    private static final int SEVERAL = 4;

    /** With more workers than this, each scan passes over so many held rows that sharing always pays. */
    private static final int CROWD = 40;

    private Shortcut() {}

    /** Whether to try an {@link IndexWalk}. */
    static boolean walks(Session session, ClaimStatements claim, Locker locker, Pace pace, int wanted)
            throws SQLException {
        Holdings holdings = locker.holdings;
        int workers = pace.workers();
        // Each walk passes all held rows by itself, so many workers that mostly search do better to share a scan.
        boolean pays = pace.isDistant()
                || workers <= FEW
                || (workers * wanted <= CROWD && (holdings.jobsTakeTime() || holdings.heldElsewhere() > SEVERAL));
        return !claim.head.walks.isEmpty()
                && !locker.hasGate()
                && pace.isBusy()
                && pays
                && session.sight() == Database.Sight.NEWEST
                && session.transaction.canStartOver();
    }

    /** Whether to scan and take in one statement. That saves a round trip, but is more work for the server. */
    static boolean takesHead(Session session, Locker locker, Pace pace, int wanted) throws SQLException {
        if (!pace.findsRowsAtOnce()
                || !locker.canTakeHead(wanted)
                || !session.options.orderSlack.isZero()
                || session.sight() != Database.Sight.NEWEST) {
            return false;
        }
        int workers = pace.workers();
        // Behind a gate, a list of keys goes stale as other processes work.
        boolean contested = locker.hasGate() && locker.holdings.heldElsewhere() > SEVERAL && workers <= CROWD;
        // Where a row is locked together with its name, that has already saved the round trip.
        boolean alone = workers <= PAIR && !locker.table.canLockWithName();
        return pace.isDistant() || contested || alone;
    }

    /** Whether a claim in exact order should run its own scan, and wait for nobody's. */
    static boolean scansAlone(Session session, Pace pace) {
        boolean cheap = session.database().target.has(Target.Feature.CHEAP_SCANS) && pace.workers() <= CROWD;
        return pace.findsRowsAtOnce() && (cheap || pace.isDistant());
    }
}
