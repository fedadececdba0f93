package io.skiplocked.contract;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skiplocked.server.Server;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A part of the contract. It runs on every server and strategy. */
@ParameterizedClass(name = "{0}", allowZeroInvocations = true)
@MethodSource("io.skiplocked.contract.Setup#all")
abstract class Contract extends Fixture {
    @Parameter
    Setup setup;

    @BeforeEach
    final void openDatabase() throws SQLException {
        open(setup.server().newDatabase());
    }

    @Override
    protected void createTable(String name, String columns) throws SQLException {
        super.createTable(name, columns);
        if (setup.leased()) {
            assumeTrue(columns.contains("PRIMARY KEY") || columns.contains("UNIQUE"), "a lease needs a key");
            installLease(admin.connection, name);
        }
    }

    final boolean on(Server... servers) {
        return List.of(servers).contains(setup.server());
    }

    /** SQLite has one writer at a time, and HSQLDB locks a row only when it is written. */
    final void needsRowLocks() {
        assumeFalse(on(Server.SQLITE, Server.HSQLDB));
    }
}
