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
import java.util.concurrent.atomic.AtomicBoolean;

/** Puts a wrapped connection together, for the driver and the data source alike. */
final class Connections implements SkipLockedConnection {
    private static final AtomicBoolean WARM = new AtomicBoolean();

    private final Session session;

    private Connections(Session session) {
        this.session = session;
    }

    static Connection open(Connector connector, Object key, Options options, Connector sideConnector)
            throws SQLException {
        if (WARM.compareAndSet(false, true)) {
            Endpoint.daemon(Planner::warmUp).start();
        }
        Session session = Session.open(connector.connect(), key, options, sideConnector);
        Endpoint endpoint = session.peers().endpoint;
        String product = session.database().target.name;
        endpoint.once(() -> new Monitoring(endpoint.counters).register(product));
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
