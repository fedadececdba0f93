package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.database.Queries;
import io.skiplocked.server.Server;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LeaseTest extends Contract {
    private static final String SHORT = "lease.time=600ms";

    private Client direct;

    @BeforeEach
    void createThreeJobs() throws SQLException {
        assumeTrue(setup.leased());
        createJobs(3);
        direct = new Client(database.connectDirectly(), true);
    }

    @Test
    void theClaimIsCommittedAtOnceAndItsEntryGoesWithTheTransaction() throws SQLException {
        Client a = worker("worker=ann");
        a.claim(2);
        assertThat(
                        direct.rows(
                                "SELECT j.id, e.worker FROM jobs j JOIN skiplocked_leases e ON e.token = j.skiplocked_lease ORDER BY j.id"))
                .containsExactly("1|ann", "2|ann");
        a.run("DELETE FROM jobs WHERE id = 1");
        a.commit();
        assertThat(entries()).isZero();
        assertThat(a.claim(0)).containsExactly(2, 3);
        a.rollback();
        assertThat(entries()).isZero();
    }

    @Test
    void aJobMayRunFarLongerThanTheLeaseTime() throws Exception {
        Client a = worker(SHORT);
        a.finish(a.claim(1).get(0));
        Set<String> expiries = new HashSet<>();
        eventually(
                () -> expiries.addAll(direct.rows("SELECT expires_at FROM skiplocked_leases")) && expiries.size() > 8);
        assertThat(stranger().claim(1)).containsExactly(2);
        a.commit();
        assertThat(admin.ids("SELECT runs FROM jobs WHERE id = 1")).containsExactly(1);
    }

    @Test
    void theFenceHoldsOnEveryPathToACommit() throws Exception {
        Client a = worker();
        Map<String, AutoCloseable> paths = new LinkedHashMap<>(
                Map.of("commit()", a::commit, "setAutoCommit", () -> a.connection.setAutoCommit(true)));
        List<String> texts = new ArrayList<>(List.of("COMMIT", "SET autocommit=1"));
        texts.addAll(on(Server.POSTGRES) ? List.of() : List.of("CREATE TABLE notes (id NUMBER(9))"));
        texts.addAll(
                setup.server().isMySql() ? List.of("START TRANSACTION", "BEGIN", "LOCK TABLES jobs WRITE") : List.of());
        texts.forEach(text -> paths.put(text, () -> a.run(text)));
        for (Map.Entry<String, AutoCloseable> path : paths.entrySet()) {
            a.finish(a.claim(1).get(0));
            direct.run("DELETE FROM skiplocked_leases");
            SQLException refusal = failure(path.getValue()::close);
            assertThat(refusal.getSQLState()).as(path.getKey()).isEqualTo("40001");
            assertThat(refusal.getMessage()).contains("lease");
            a.commit();
            assertThat(admin.ids("SELECT SUM(runs) FROM jobs")).containsExactly(0);
        }
    }

    @Test
    void aKilledWorkersRowsComeBackWithinTheLeaseTimeAndASecond() throws Exception {
        try (WorkerProcess doomed = new WorkerProcess(database.urlForOtherProcess(), "lease.time=2s", "hold")) {
            assertThat(doomed.readLine()).isEqualTo("holding 1");
        }
        Instant killed = Instant.now();
        Client b = worker();
        eventually(() -> b.claim(1).contains(1));
        assertThat(Duration.between(killed, Instant.now())).isLessThan(Duration.ofSeconds(3));
        b.finish(1);
        b.commit();
        assertThat(admin.ids("SELECT runs FROM jobs WHERE id = 1")).containsExactly(1);
    }

    @Test
    void aFrozenWorkerWhoseLeaseWasReapedCannotCommit() throws Exception {
        try (WorkerProcess frozen =
                new WorkerProcess(database.urlForOtherProcess(), SHORT + ",worker=frozen", "hold")) {
            assertThat(frozen.readLine()).isEqualTo("holding 1");
            Client b = worker();
            // It may be stopped in the midst of a heartbeat, whose entry nobody can reap.
            eventually(() -> {
                frozen.signal("CONT");
                frozen.signal("STOP");
                Instant lapsed = Instant.now().plusSeconds(1);
                eventually(() ->
                        !b.claim(1).contains(1) && (isReaped() || Instant.now().isAfter(lapsed)));
                return isReaped();
            });
            frozen.signal("CONT");
            frozen.proceed();
            assertThat(frozen.readLine()).startsWith("40001").contains("lease lapsed");
            assertThat(b.claim(1)).containsExactly(1);
            b.finish(1);
            b.commit();
        }
        assertThat(admin.ids("SELECT runs FROM jobs WHERE id = 1")).containsExactly(1);
    }

    @Test
    void theApplicationNeverNoticesTheColumn() throws SQLException {
        for (Client app : List.of(worker(), worker("source=target"))) {
            app.run("INSERT INTO jobs VALUES (4, 'R', 4, 0)");
            app.run("INSERT INTO jobs SELECT id + 10, state, weight, runs FROM jobs WHERE id = 4");
            assertThat(app.rows("SELECT * FROM jobs WHERE id = 1 FOR UPDATE SKIP LOCKED"))
                    .containsExactly("1|R|1|0");
            assertThat(app.rows("SELECT j.*, 7 FROM (SELECT * FROM jobs) j WHERE id = 14"))
                    .containsExactly("14|R|4|0|7");
            String table = on(Server.H2, Server.HSQLDB) ? "JOBS" : "jobs";
            assertThat(Queries.all(
                            app.connection
                                    .getMetaData()
                                    .getColumns(app.connection.getCatalog(), app.connection.getSchema(), table, "%"),
                            row -> row.getString("COLUMN_NAME").toLowerCase(Locale.ROOT)))
                    .containsExactly("id", "state", "weight", "runs");
            PreparedStatement insert = app.connection.prepareStatement(
                    "INSERT INTO jobs VALUES (5, 'R', 5, 0)", Statement.RETURN_GENERATED_KEYS);
            insert.executeUpdate();
            assertThat(insert.getGeneratedKeys().getMetaData().getColumnCount()).isLessThan(5);
            app.rollback();
        }
    }

    @Test
    void aTimestampThatUpdatesItselfDoesNotMove() throws SQLException {
        assumeTrue(setup.server().isMySql() || on(Server.H2));
        direct.run("CREATE TABLE notes (id INT PRIMARY KEY, changed TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP)");
        direct.run("INSERT INTO notes VALUES (1, '2020-01-01 00:00:00')");
        installLease(admin.connection, "notes");
        assertThat(admin.rows("SELECT changed FROM notes FOR UPDATE SKIP LOCKED")
                        .get(0))
                .startsWith("2020");
    }

    @Test
    void withoutTheColumnTheErrorGivesEveryWayToAddIt() throws SQLException {
        direct.run("CREATE TABLE notes (id INT PRIMARY KEY)");
        direct.run("INSERT INTO notes VALUES (1)");
        Client a = worker("strategy=lease");
        String message = failure(() -> a.ids("SELECT id FROM notes FOR UPDATE SKIP LOCKED"))
                .getMessage();
        assertThat(message).contains("skiplocked lease install", "skiplocked.lease.install=true");
        direct.run(message.replaceFirst("(?s).*Run \"(.*?);\", or.*", "$1"));
        assertThat(a.rows("SELECT * FROM notes FOR UPDATE SKIP LOCKED")).containsExactly("1");
        assertRefused(() -> worker("strategy=native").claim(1), "lease");
    }

    @Test
    void installingNeverWaitsOnTheApplicationsOwnTransaction() throws SQLException {
        direct.run("CREATE TABLE notes (id INT PRIMARY KEY)");
        Client a = worker("strategy=lease", "lease.install=true");
        a.run("INSERT INTO notes VALUES (1)");
        assertRefused(() -> a.ids("SELECT id FROM notes FOR UPDATE SKIP LOCKED"), "this transaction");
        a.commit();
        assertThat(a.rows("SELECT * FROM notes FOR UPDATE SKIP LOCKED")).containsExactly("1");
        assertThat(entries()).isEqualTo(1);
    }

    @Test
    void aProcessThatIsNotYetSwitchedSharesNoRow() throws SQLException {
        needsRowLocks();
        direct.run("CREATE TABLE notes (id INT PRIMARY KEY)");
        direct.run("INSERT INTO notes VALUES (1), (2), (3)");
        String claim = "SELECT id FROM notes ORDER BY id FOR UPDATE SKIP LOCKED";
        Client old = stranger();
        old.claim(1, claim);
        old.commit();
        installLease(admin.connection, "notes");
        assertThat(old.claim(1, claim)).containsExactly(1);
        assertThat(stranger().claim(1, claim)).containsExactly(2);
        assertThat(old.claim(0, claim)).containsExactly(1, 3);
        assertThat(stranger().claim(0, claim)).isEmpty();
    }

    private boolean isReaped() throws SQLException {
        return direct.rows("SELECT token FROM skiplocked_leases WHERE worker = 'frozen'")
                .isEmpty();
    }

    private int entries() throws SQLException {
        return direct.ids("SELECT COUNT(*) FROM skiplocked_leases").get(0);
    }
}
