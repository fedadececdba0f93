package io.skiplocked.framework;

import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import java.util.Queue;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.scheduling.JobScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.StorageProviderUtils.DatabaseOptions;
import org.jobrunr.storage.sql.common.DatabaseCreator;
import org.jobrunr.storage.sql.common.DefaultSqlStorageProvider;
import org.jobrunr.storage.sql.common.SqlStorageProviderFactory;
import org.jobrunr.storage.sql.common.migrations.SqlMigration;
import org.jobrunr.storage.sql.mysql.MySqlDialect;
import org.jobrunr.storage.sql.mysql.MySqlStorageProvider;
import org.jobrunr.storage.sql.oracle.OracleStorageProvider;
import org.jobrunr.utils.mapper.JsonMapper;
import org.jobrunr.utils.mapper.jackson.JacksonJsonMapper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JobRunrTest extends QueueFixture {
    private final JsonMapper json = new JacksonJsonMapper();

    /** JobRunr's own MySQL migrations, but for two that redefine its statistics view with a CTE, which 5.7 lacks. */
    @BeforeEach
    void createTables() {
        new DatabaseCreator(pool("source=target"), MySqlStorageProvider.class) {
            @Override
            protected Stream<SqlMigration> getMigrations() {
                return super.getMigrations()
                        .filter(migration -> !migration.getFileName().matches("v01[67]__.*"));
            }
        }.runMigrations();
    }

    @Test
    void oracleStorageProviderOnMySqlTables() throws Exception {
        drains(new OracleStorageProvider(pool("source=oracle"), DatabaseOptions.SKIP_CREATE));
    }

    @Test
    void mySql8Dialect() throws Exception {
        DataSource pool = pool("source=target");
        drains(new DefaultSqlStorageProvider(pool, new MySqlDialect("MySQL", "8.0.36"), DatabaseOptions.SKIP_CREATE));
    }

    @Test
    void detectsTheReportedVersion() throws Exception {
        drains(SqlStorageProviderFactory.using(
                pool("source=target&reportVersion=8.0.36"), null, DatabaseOptions.SKIP_CREATE));
    }

    private void drains(StorageProvider storage) throws Exception {
        stopAtEnd(storage);
        storage.setJobMapper(new JobMapper(json));
        JobScheduler scheduler = new JobScheduler(storage);
        holdFirstJob("jobrunr_jobs", "id = ?", enqueue(scheduler, 1));
        for (int job = 2; job <= JOBS; job++) {
            enqueue(scheduler, job);
        }
        for (int i = 0; i < WORKERS; i++) {
            startServer(storage);
        }

        eventually(() -> storage.countJobs(StateName.SUCCEEDED) == JOBS - 1);
        assertEachRanOnceFrom(2);
        releaseFirstJob();
        // An idle server polls every five seconds at best, and a new one after a second.
        startServer(storage);
        eventually(() -> storage.countJobs(StateName.SUCCEEDED) == JOBS);
        assertEachRanOnceFrom(1);
    }

    private static String enqueue(JobScheduler scheduler, int job) {
        return scheduler.<Recorder>enqueue(recorder -> recorder.run(job)).toString();
    }

    private void startServer(StorageProvider storage) {
        JobActivator activator = new JobActivator() {
            @Override
            public <T> T activateJob(Class<T> type) {
                return type.cast(new Recorder(ran));
            }
        };
        BackgroundJobServer server = new BackgroundJobServer(
                storage,
                json,
                activator,
                usingStandardBackgroundJobServerConfiguration()
                        .andWorkerCount(4)
                        .andPollIntervalInSeconds(5));
        stopAtEnd(server::stop);
        server.start();
    }

    public record Recorder(Queue<Integer> ran) {
        public void run(int job) {
            ran.add(job);
        }
    }
}
