package io.skiplocked;

import io.skiplocked.connection.Connector;
import io.skiplocked.connection.Endpoint;
import io.skiplocked.connection.Session;
import io.skiplocked.jdbc.Wrappers;
import io.skiplocked.lock.LeaseSetup;
import io.skiplocked.lock.Lockers;
import io.skiplocked.option.Options;
import io.skiplocked.sql.Planner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Puts a wrapped connection together, for the driver and the data source alike. */
final class Connections implements SkipLockedConnection {
    /** The products for which this JVM has loaded the planner's classes. */
    private static final Set<String> WARM = ConcurrentHashMap.newKeySet();

    private final Session session;

    private Connections(Session session) {
        this.session = session;
    }

    static Connection wrap(Connection real, Object key, Options options, Connector sideConnector) throws SQLException {
        Session session = Session.open(real, key, options, sideConnector);
        Endpoint endpoint = session.peers().endpoint;
        String product = session.database().target.name;
        endpoint.once(() -> {
            if (WARM.add(product)) {
                Planner.warmUp(session.database().target);
            }
            return new Monitoring(endpoint.counters).register(product);
        });
        return Wrappers.connection(session, new Connections(session));
    }

    @Override
    public String strategy(String table) throws SQLException {
        return session.exclusively(() -> Lockers.strategy(
                        session.database(), new LeaseSetup(session).table(table), session.options.strategy))
                .toString();
    }

    @Override
    public ClaimsMXBean claims() {
        return new Monitoring(session.peers().endpoint.counters);
    }
}
