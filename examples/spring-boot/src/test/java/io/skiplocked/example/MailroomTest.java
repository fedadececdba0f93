package io.skiplocked.example;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

class MailroomTest {
    @Test
    void sendsEveryLetterOnce() {
        try (ConfigurableApplicationContext application = SpringApplication.run(Mailroom.class)) {
            assertThat(application
                            .getBean(JdbcTemplate.class)
                            .queryForList("SELECT attempts FROM letters WHERE sent IS NOT NULL", Integer.class))
                    .hasSize(Mailroom.LETTERS)
                    .containsOnly(1);
        }
    }
}
