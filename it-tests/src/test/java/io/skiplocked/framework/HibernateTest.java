package io.skiplocked.framework;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Optional;
import org.hibernate.LockMode;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HibernateTest extends QueueFixture {
    @ParameterizedTest(name = "{0} {1} with {2}")
    @CsvSource({
        "Oracle, 19, source=oracle&rownum=unlocked",
        "MySQL, 8, source=target",
        "Microsoft SQL Server, 15, source=sqlserver"
    })
    void drains(String product, int version, String options) throws Exception {
        SessionFactory sessions = queueWithFirstJobHeld(product, version, options);
        assertDrainsAroundFirstJob(() -> finishOne(sessions));
        assertThat(admin.ids("SELECT COUNT(*) FROM jobs WHERE finished IS NOT NULL"))
                .containsExactly(JOBS);
    }

    @Test
    void oraclesLimitCountsTheHeldRow() throws Exception {
        SessionFactory sessions = queueWithFirstJobHeld("Oracle", 19, "source=oracle");
        assertThat(finishOne(sessions)).isEmpty();
        releaseFirstJob();
        assertThat(finishOne(sessions)).contains(1);
    }

    private SessionFactory queueWithFirstJobHeld(String product, int version, String options) throws Exception {
        Configuration configuration = new Configuration()
                .addAnnotatedClass(Job.class)
                .setProperty("hibernate.boot.allow_jdbc_metadata_access", false)
                .setProperty("jakarta.persistence.database-product-name", product)
                .setProperty("jakarta.persistence.database-major-version", version)
                .setProperty("hibernate.hbm2ddl.auto", "create-only")
                .setProperty("hibernate.hbm2ddl.halt_on_error", true);
        configuration.getProperties().put("jakarta.persistence.nonJtaDataSource", pool(options));
        SessionFactory sessions = configuration.buildSessionFactory();
        stopAtEnd(sessions);
        sessions.inTransaction(session -> {
            for (int place = 1; place <= JOBS; place++) {
                Job job = new Job();
                job.place = place;
                session.persist(job);
            }
        });
        holdFirstJob(
                "jobs",
                "id = ?",
                admin.ids("SELECT id FROM jobs WHERE place = 1").get(0));
        return sessions;
    }

    private static Optional<Integer> finishOne(SessionFactory sessions) {
        return sessions.fromTransaction(
                session -> session.createSelectionQuery("from Job where state = 'ready' order by id", Job.class)
                        .setHibernateLockMode(LockMode.UPGRADE_SKIPLOCKED)
                        .setMaxResults(1)
                        .uniqueResultOptional()
                        .map(Job::finish));
    }

    @Entity(name = "Job")
    @Table(name = "jobs")
    static class Job {
        @Id
        @GeneratedValue
        Long id;

        int place;
        String state = "ready";
        Instant finished;

        int finish() {
            state = "done";
            finished = Instant.now();
            return place;
        }
    }
}
