package io.skiplocked.framework;

import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.integration.jdbc.store.JdbcChannelMessageStore;
import org.springframework.integration.jdbc.store.channel.ChannelMessageStoreQueryProvider;
import org.springframework.integration.jdbc.store.channel.MySqlChannelMessageStoreQueryProvider;
import org.springframework.integration.jdbc.store.channel.OracleChannelMessageStoreQueryProvider;
import org.springframework.integration.support.MessageBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class SpringIntegrationTest extends QueueFixture {
    /** On a small table MySQL runs the library's own DELETE as a scan, which waits for every held row. */
    private static final String DELETE_BY_INDEX = "DELETE `m` FROM %PREFIX%CHANNEL_MESSAGE `m`"
            + " FORCE INDEX (%PREFIX%CHANNEL_MSG_DELETE_IDX) WHERE MESSAGE_ID = ? AND GROUP_KEY = ? AND REGION = ?";

    @ParameterizedTest(name = "by priority: {0}")
    @ValueSource(booleans = {false, true})
    void oracleQueries(boolean byPriority) throws Exception {
        drains(
                pool("source=oracle"),
                "schema-oracle.sql",
                new OracleChannelMessageStoreQueryProvider() {
                    @Override
                    public String getDeleteMessageQuery() {
                        return DELETE_BY_INDEX;
                    }
                },
                byPriority);
    }

    @ParameterizedTest(name = "by priority: {0}")
    @ValueSource(booleans = {false, true})
    void mySqlQueries(boolean byPriority) throws Exception {
        drains(
                pool("source=target"),
                "schema-mysql.sql",
                new MySqlChannelMessageStoreQueryProvider() {
                    @Override
                    public String getDeleteMessageQuery() {
                        return DELETE_BY_INDEX;
                    }
                },
                byPriority);
    }

    private void drains(DataSource pool, String schema, ChannelMessageStoreQueryProvider queries, boolean byPriority)
            throws Exception {
        new ResourceDatabasePopulator(new ClassPathResource("org/springframework/integration/jdbc/" + schema))
                .execute(pool);
        JdbcChannelMessageStore store = new JdbcChannelMessageStore(pool);
        store.setChannelMessageStoreQueryProvider(queries);
        store.setPriorityEnabled(byPriority);
        store.afterPropertiesSet();
        for (int job = 1; job <= JOBS; job++) {
            store.addMessageToGroup("jobs", MessageBuilder.withPayload(job).build());
        }
        Object[] first = new JdbcTemplate(pool)
                .queryForList("SELECT REGION, GROUP_KEY, CREATED_DATE, MESSAGE_SEQUENCE FROM INT_CHANNEL_MESSAGE"
                        + " ORDER BY MESSAGE_SEQUENCE")
                .get(0)
                .values()
                .toArray();
        holdFirstJob(
                "INT_CHANNEL_MESSAGE",
                "REGION = ? AND GROUP_KEY = ? AND CREATED_DATE = ? AND MESSAGE_SEQUENCE = ?",
                first);

        TransactionTemplate transactions = new TransactionTemplate(new JdbcTransactionManager(pool));
        assertDrainsAroundFirstJob(() ->
                transactions.execute(status -> Optional.ofNullable(store.pollMessageFromGroup("jobs"))
                        .map(message -> (Integer) message.getPayload())));
    }
}
