package io.skiplocked.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.mysql.cj.jdbc.MysqlDataSource;
import com.mysql.cj.jdbc.MysqlXADataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.skiplocked.SkipLockedConnection;
import io.skiplocked.SkipLockedDataSource;
import io.skiplocked.contract.Client;
import io.skiplocked.contract.Fixture;
import io.skiplocked.server.Server;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.util.Set;
import javax.management.Attribute;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.Query;
import javax.management.QueryExp;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataSourceTest extends Fixture {
    private final MysqlDataSource plain = new MysqlDataSource();

    @BeforeEach
    void createQueue() throws SQLException {
        assumeFalse(Server.chosen(Server.MYSQL57).isEmpty());
        open(Server.MYSQL57.newDatabase());
        createJobs(3);
        plain.setUrl(database.url);
    }

    @ParameterizedTest(name = "leased: {0}")
    @ValueSource(booleans = {false, true})
    void itWorksBelowAndAboveAPool(boolean leased) throws SQLException {
        if (leased) {
            installLease(admin.connection, "jobs");
        }
        try (SkipLockedDataSource below = new SkipLockedDataSource(plain);
                HikariDataSource outer = pool(below);
                HikariDataSource inner = pool(plain);
                SkipLockedDataSource above = new SkipLockedDataSource(inner, plain)) {
            try (Client a = new Client(outer.getConnection(), false);
                    Client b = new Client(above.getConnection(), false)) {
                assertThat(a.claim(1)).containsExactly(1);
                assertThat(b.claim(1)).containsExactly(2);
                assertThat(b.connection.unwrap(SkipLockedConnection.class).strategy("JOBS"))
                        .isEqualTo(leased ? "lease" : "advisory");
            }
            assertThat(stranger().claim(0)).containsExactly(1, 2, 3);
        }
    }

    @Test
    void xaAndSideConnectionsFromTheApplicationsPoolAreRefused() throws SQLException {
        assertRefused(new SkipLockedDataSource(new MysqlXADataSource())::getConnection, "XA");
        installLease(admin.connection, "jobs");
        try (HikariDataSource pool = pool(plain);
                SkipLockedDataSource above = new SkipLockedDataSource(pool);
                Client a = new Client(above.getConnection(), false)) {
            assertRefused(() -> a.claim(1), "second data source");
        }
    }

    @Test
    void jmxCountsClaimsUntilTheLastConnectionCloses() throws Exception {
        MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
        ObjectName pattern = new ObjectName("io.skiplocked:type=Claims,*");
        QueryExp claimedTwice = Query.eq(Query.attr("Claims"), Query.value(2));
        Set<ObjectName> others = jmx.queryNames(pattern, claimedTwice);
        ObjectName name;
        try (Client a = worker();
                Client b = worker()) {
            assertThat(a.claim(3)).hasSize(3);
            assertThat(b.claim(1)).isEmpty();
            eventually(() -> !others.containsAll(jmx.queryNames(pattern, claimedTwice)));
            name = jmx.queryNames(pattern, claimedTwice).stream()
                    .filter(each -> !others.contains(each))
                    .findFirst()
                    .orElseThrow();
            assertThat(jmx.getAttributes(name, new String[] {"Claims", "Rows", "Skips", "EmptyPolls", "LostLeases"})
                            .asList())
                    .extracting(Attribute::getValue)
                    .containsExactly(2L, 3L, 3L, 1L, 0L);
        }
        assertThat(jmx.isRegistered(name)).isFalse();
    }

    private static HikariDataSource pool(DataSource source) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(source);
        pool.setMaximumPoolSize(1);
        return pool;
    }
}
