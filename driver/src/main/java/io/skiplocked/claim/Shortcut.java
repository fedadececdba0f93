package io.skiplocked.claim;

import io.skiplocked.connection.Session;
import io.skiplocked.database.Database;
import io.skiplocked.lock.Locker;
import io.skiplocked.sql.target.Target;
import java.sql.SQLException;

/**
 * Decides when a claim scans and takes in one statement. That saves a round trip, but is more work
 * for the server than a share of a scan, so it pays when the server is far away or few would share.
 */
final class Shortcut {
    private static final int FEW = 2;
    /** Claims that keep missing more rows than this have rivals in other processes. */
    private static final int SEVERAL = 4;
    /** Behind a gate, a shared list goes stale as other processes work. It pays only when a scan must pass over more rows than this. */
    private static final int CROWD = 40;

    private Shortcut() {}

    static boolean pays(Session session, Locker locker, Pace pace, int wanted) throws SQLException {
        return wanted > 0
                && pace.findsRowsAtOnce()
                && locker.canTakeHead(wanted)
                && session.options.orderSlack.isZero()
                && session.sight() == Database.Sight.NEWEST
                && (pace.isDistant() || pace.running() + locker.holdings.holders() <= mostAlone(session, locker));
    }

    private static int mostAlone(Session session, Locker locker) {
        boolean costly = session.database().target.has(Target.Feature.COSTLY_DERIVED_TABLES);
        return locker.hasGate() && (!costly || locker.holdings.heldElsewhere() > SEVERAL) ? CROWD : FEW;
    }
}
