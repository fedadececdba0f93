package io.skiplocked.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skiplocked.sql.model.Source;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://h/db?skiplocked.source=oracle                               | mysql://h/db
            mysql://h/db?skiplocked.source=oracle&a=1                           | mysql://h/db?a=1
            mysql://h/db?a=1&skiplocked.source=ORACLE&skiplocked.worker=w&b=2   | mysql://h/db?a=1&b=2
            h2:mem:db;skiplocked.source=oracle;MODE=MySQL                       | h2:mem:db;MODE=MySQL
            """)
    void optionsNeverReachTheRealDriver(String given, String real) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(Map.of("user", "app", "skiplocked.orderSlack", "250ms", "skiplocked.source", "target"));
        DriverUrl url = DriverUrl.parse("jdbc:skiplocked:" + given, properties);
        assertThat(url.realUrl).isEqualTo("jdbc:" + real);
        assertThat(url.realProperties()).isEqualTo(Map.of("user", "app"));
        assertThat(url.options.source).isEqualTo(Source.ORACLE);
        assertThat(url.options.orderSlack).isEqualTo(Duration.ofMillis(250));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            skiplocked.sauce=oracle    | skiplocked.source, skiplocked.strategy
            skiplocked.strategy=secret | auto, native, advisory, lease
            skiplocked.lease.time=30   | 250ms, 30s or 5m
            skiplocked.lease.time=1ms  | 100ms or more
            """)
    void aBadOptionListsTheGoodOnes(String option, String valid) {
        assertThatThrownBy(() -> DriverUrl.parse("jdbc:skiplocked:h2:mem:?" + option, null))
                .hasMessageContaining(valid)
                .hasMessageNotContaining("secret");
    }
}
