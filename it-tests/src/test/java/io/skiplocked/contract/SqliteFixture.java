package io.skiplocked.contract;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.skiplocked.server.Server;
import org.junit.jupiter.api.BeforeEach;

/** Tests of what is particular to SQLite. */
abstract class SqliteFixture extends Fixture {
    @BeforeEach
    final void openSqlite() throws Exception {
        assumeFalse(Server.chosen(Server.SQLITE).isEmpty());
        open(Server.SQLITE.newDatabase());
    }
}
