package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.skiplocked.server.Server;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class ScenarioTest extends Contract {
    @Test
    void oracleScenarioRunsAsTyped() throws Exception {
        assumeFalse(setup.leased(), "a lease needs a key");
        Client a = worker();
        Client b = worker();
        a.run("CREATE TABLE chores ( id NUMBER(10) NOT NULL, title VARCHAR2(70), state CHAR(1), touched TIMESTAMP );");
        a.run("INSERT INTO chores (id, title) VALUES (1, 'Print labels');");
        a.run("INSERT INTO chores (id, title) VALUES (2, 'Send invoices');");
        a.run("COMMIT;");

        assertThat(a.rows("SELECT * FROM chores WHERE state IS NULL AND rownum = 1 FOR UPDATE SKIP LOCKED;"))
                .containsExactly("1|Print labels|null|null");
        a.run("UPDATE chores SET state = 'S', touched = SYSTIMESTAMP WHERE id = 1;");
        assertThat(b.ids("SELECT * FROM chores WHERE state IS NULL AND rownum = 1 FOR UPDATE SKIP LOCKED;"))
                .isEmpty();
        assertThat(b.ids("SELECT * FROM chores WHERE state IS NULL AND rownum <= 2 FOR UPDATE SKIP LOCKED;"))
                .containsExactly(2);
        Future<Integer> update =
                inBackground(() -> b.run("UPDATE chores SET state = 'S', touched = SYSTIMESTAMP WHERE id = 2;"));
        if (on(Server.SQLITE)) {
            a.commit();
        }
        assertThat(update.get()).isEqualTo(1);
        a.commit();
        b.commit();

        assertThat(admin.ids("SELECT id FROM chores WHERE state = 'S' AND touched IS NOT NULL ORDER BY id"))
                .containsExactly(1, 2);
    }
}
