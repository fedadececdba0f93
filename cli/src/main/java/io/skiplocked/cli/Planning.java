package io.skiplocked.cli;

import io.skiplocked.connection.Session;
import io.skiplocked.database.Database;
import io.skiplocked.lock.LeaseSetup;
import io.skiplocked.lock.Lockers;
import io.skiplocked.option.Strategy;
import io.skiplocked.sql.Planner;
import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.H2Target;
import io.skiplocked.sql.target.MySqlTarget;
import io.skiplocked.sql.target.PostgresTarget;
import io.skiplocked.sql.target.SqliteTarget;
import io.skiplocked.sql.target.Target;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plans statements without running them: against a server, or offline for a named target. */
final class Planning implements AutoCloseable {
    private static final Map<String, Target> TARGETS = new TreeMap<>(Map.of(
            "mysql5.7",
            new MySqlTarget(false, 50720, "", false),
            "mysql8.4",
            new MySqlTarget(false, 80400, "", false),
            "mariadb10.2",
            new MySqlTarget(true, 100211, "", false),
            "mariadb10.11",
            new MySqlTarget(true, 101100, "", false),
            "postgresql",
            new PostgresTarget(),
            "h2",
            new H2Target(),
            "sqlite",
            new SqliteTarget(46)));

    @Mixin
    Login login = new Login();

    @Option(
            names = "--target",
            defaultValue = "mysql5.7",
            completionCandidates = Names.class,
            description =
                    "Without --url, the database to plan for: ${COMPLETION-CANDIDATES} (default: ${DEFAULT-VALUE}).")
    String target = "";

    @Option(
            names = "--source",
            description = "Whose SQL it is: ${COMPLETION-CANDIDATES}. Unless it is given, Oracle is assumed.")
    @Nullable
    Source source;

    private @Nullable Connection connection;

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return TARGETS.keySet().iterator();
        }
    }

    /** The session on the server, or null when planning offline. */
    @Nullable
    Session session() throws SQLException, IOException {
        if (connection == null && login.url != null) {
            connection = login.connect(source == null ? Map.of() : Map.of("skiplocked.source", source.name()));
        }
        return connection == null ? null : connection.unwrap(Session.class);
    }

    Target target() throws SQLException, IOException {
        Session session = session();
        Target named = session == null ? TARGETS.get(target.toLowerCase(Locale.ROOT)) : session.database().target;
        if (named == null) {
            throw Refusal.of("there is no target " + target, "Choose from " + String.join(", ", TARGETS.keySet()));
        }
        return named;
    }

    Plan plan(String sql) throws SQLException, IOException {
        Session session = session();
        return session != null
                ? session.plan(sql, false)
                : new Planner(target(), source, false).plan(sql, new AssumedCatalog(sql, target()), Set.of());
    }

    /** For each table that a plan claims from, how its rows are locked and why. It throws what the claim would. */
    List<String> strategies(Plan plan) throws SQLException, IOException {
        Session session = session();
        List<String> strategies = new ArrayList<>();
        for (Step step : plan.steps) {
            if (step instanceof ClaimStatements claim
                    && (session == null || !Lockers.needsNoGate(claim, session.database()))) {
                for (ClaimedTable table :
                        claim.claim.tables.stream().filter(each -> each.locked).toList()) {
                    strategies.add(table.info.name + ": " + strategy(table.info));
                }
            }
        }
        return strategies;
    }

    /** What matters about the server, in a line; null when planning offline. */
    @Nullable
    String server() throws SQLException, IOException {
        Session session = session();
        if (session == null) {
            return null;
        }
        Database database = session.database();
        List<String> facts = new ArrayList<>(List.of(
                database.target.name + " " + session.connection.getMetaData().getDatabaseProductVersion()));
        facts.addAll(database.settings());
        facts.add(
                database.needsLease() == null
                        ? "one server's locks suffice"
                        : "claims need a lease, because " + database.needsLease());
        return String.join("; ", facts);
    }

    private String strategy(TableInfo table) throws SQLException, IOException {
        Session session = session();
        Target.RowLocks locks = target().rowLocks;
        Strategy strategy = session != null
                ? Lockers.strategy(session.database(), table, session.options.strategy)
                : locks == Target.RowLocks.SKIP_LOCKED ? Strategy.NATIVE : Strategy.ADVISORY;
        if (session != null && strategy == Strategy.LEASE) {
            List<String> ddl = new LeaseSetup(session).missing(table);
            String why = Objects.toString(
                    session.database().needsLease(),
                    table.isLeased() ? "the table has the lease column" : "the option asks for it");
            if (!ddl.isEmpty() && !session.options.installsLease) {
                throw Refusal.of(
                        "rows of " + table.name + " must be leased, because " + why, "Run: " + String.join("; ", ddl));
            }
            return "lease, because " + why
                    + ". A token is committed to each row on a side connection before the row is locked.";
        }
        if (strategy == Strategy.NATIVE) {
            return "native, because this " + target().name
                    + " has SKIP LOCKED. It is used by key, so that it locks only the rows returned.";
        }
        return locks == Target.RowLocks.NONE
                ? "advisory, because SQLite has no row locks. Each row is a byte lock in a file beside the database."
                : "advisory"
                        + (locks == Target.RowLocks.TIMED
                                ? ", because this " + target().name + " has no SKIP LOCKED"
                                : "")
                        + ". Each row gets a named lock before its row lock.";
    }

    @Override
    public void close() throws SQLException {
        if (connection != null) {
            connection.close();
        }
    }
}
