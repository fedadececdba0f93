package io.skiplocked.contract;

import io.skiplocked.server.Server;
import java.util.List;

/** A server, and how its tables are locked. */
public record Setup(Server server) {
    static List<Setup> all() {
        return Server.chosen().stream().map(Setup::new).toList();
    }

    @Override
    public String toString() {
        return server.name();
    }
}
