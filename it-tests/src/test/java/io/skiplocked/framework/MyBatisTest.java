package io.skiplocked.framework;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.function.Function;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.cursor.Cursor;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.api.Test;

class MyBatisTest extends QueueFixture {
    @Test
    void oracleCursor() throws Exception {
        drains("source=oracle", jobs -> {
            for (int id : jobs.ready("R")) {
                return Optional.of(id);
            }
            return Optional.empty();
        });
    }

    @Test
    void mySql8Limit() throws Exception {
        drains("source=target", jobs -> jobs.firstReady("R"));
    }

    private void drains(String options, Function<Jobs, Optional<Integer>> claim) throws Exception {
        createJobs(JOBS);
        Configuration configuration =
                new Configuration(new Environment("test", new JdbcTransactionFactory(), pool(options)));
        configuration.addMapper(Jobs.class);
        SqlSessionFactory sessions = new SqlSessionFactoryBuilder().build(configuration);
        holdFirstJob("jobs", "id = 1");

        assertDrainsAroundFirstJob(() -> {
            try (SqlSession session = sessions.openSession()) {
                Jobs jobs = session.getMapper(Jobs.class);
                Optional<Integer> job = claim.apply(jobs);
                job.ifPresent(jobs::finish);
                session.commit(true);
                return job;
            }
        });
        assertThat(admin.rows("SELECT DISTINCT state, runs FROM jobs")).containsExactly("D|1");
    }

    interface Jobs {
        @Select("SELECT id FROM jobs WHERE NVL(state, 'R') = #{state} ORDER BY id FOR UPDATE SKIP LOCKED")
        @Options(fetchSize = 1)
        Cursor<Integer> ready(String state);

        @Select("SELECT id FROM jobs WHERE state = #{state} ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED")
        Optional<Integer> firstReady(String state);

        @Update("UPDATE jobs SET state = 'D', runs = runs + 1 WHERE id = #{id}")
        void finish(int id);
    }
}
