package io.skiplocked.framework;

import static org.assertj.core.api.Assertions.assertThat;

import org.flywaydb.core.Flyway;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlywayTest extends QueueFixture {
    @ParameterizedTest
    @ValueSource(strings = {"source=oracle", "source=oracle&reportVersion=8.0.36"})
    void runsAnOracleMigrationOnce(String options) throws Exception {
        Flyway flyway = Flyway.configure()
                .dataSource(pool(options))
                .locations("classpath:io/skiplocked/framework/migration")
                .load();

        assertThat(flyway.migrate().migrationsExecuted).isOne();
        assertThat(flyway.migrate().migrationsExecuted).isZero();
        assertThat(admin.rows("SELECT id, title FROM parcels WHERE note IS NULL ORDER BY id"))
                .containsExactly("100|parcel one", "101|parcel two");
    }
}
