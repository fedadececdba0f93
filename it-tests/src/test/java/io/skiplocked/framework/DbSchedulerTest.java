package io.skiplocked.framework;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.jdbc.MySQL8JdbcCustomization;
import com.github.kagkarlsson.scheduler.jdbc.OracleJdbcCustomization;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

class DbSchedulerTest extends QueueFixture {
    /** The library's jar has no DDL. The gaps are the types for text, bytes, time, a flag and a count. */
    private static final String TABLE = """
            CREATE TABLE scheduled_tasks (
              task_name %1$s NOT NULL, task_instance %1$s NOT NULL, task_data %2$s, priority %5$s, version %5$s,
              execution_time %3$s, picked %4$s, picked_by %1$s, last_heartbeat %3$s,
              last_success %3$s, last_failure %3$s, consecutive_failures %5$s,
              PRIMARY KEY (task_name, task_instance))""";

    private final OneTimeTask<Integer> task =
            Tasks.oneTime("job", Integer.class).execute((instance, context) -> ran.add(instance.getData()));

    @Test
    void oracleCustomization() throws Exception {
        DataSource pool = pool("source=oracle");
        new JdbcTemplate(pool)
                .execute(TABLE.formatted("VARCHAR2(100)", "BLOB", "TIMESTAMP(6)", "NUMBER(1)", "NUMBER(19)"));
        drains(scheduler(pool).jdbcCustomization(new OracleJdbcCustomization(true) {
            /** The library has the query, but leaves it switched off for Oracle. */
            @Override
            public boolean supportsGenericLockAndFetch() {
                return true;
            }
        }));
    }

    @Test
    void mySql8Customization() throws Exception {
        drains(onMySqlTable("source=target").jdbcCustomization(new MySQL8JdbcCustomization(true)));
    }

    @Test
    void detectsTheReportedVersion() throws Exception {
        drains(onMySqlTable("source=target&reportVersion=8.0.36"));
    }

    @Test
    void refusesTheRealVersion() {
        assertThatThrownBy(onMySqlTable("source=target")::build)
                .hasMessageContaining("does not support lock-and-fetch");
    }

    private SchedulerBuilder onMySqlTable(String options) {
        DataSource pool = pool(options);
        new JdbcTemplate(pool).execute(TABLE.formatted("VARCHAR(100)", "BLOB", "DATETIME(6)", "BOOLEAN", "BIGINT"));
        return scheduler(pool);
    }

    private SchedulerBuilder scheduler(DataSource pool) {
        return Scheduler.create(pool, task)
                .pollUsingLockAndFetch(0.5, 1.0)
                .alwaysPersistTimestampInUTC()
                .pollingInterval(Duration.ofMillis(50))
                .threads(2);
    }

    private void drains(SchedulerBuilder builder) throws Exception {
        Scheduler producer =
                builder.schedulerName(new SchedulerName.Fixed("producer")).build();
        Instant due = Instant.now().minusSeconds(JOBS);
        for (int job = 1; job <= JOBS; job++) {
            producer.scheduleIfNotExists(task.instance("" + job, job), due.plusSeconds(job));
        }
        holdFirstJob("scheduled_tasks", "task_name = 'job' AND task_instance = '1'");
        for (int i = 0; i < WORKERS; i++) {
            Scheduler scheduler =
                    builder.schedulerName(new SchedulerName.Fixed("worker" + i)).build();
            stopAtEnd(scheduler::stop);
            scheduler.start();
        }

        eventually(() -> admin.ids("SELECT task_instance FROM scheduled_tasks").equals(List.of(1)));
        assertEachRanOnceFrom(2);
        releaseFirstJob();
        eventually(() -> admin.ids("SELECT task_instance FROM scheduled_tasks").isEmpty());
        assertEachRanOnceFrom(1);
    }
}
