package io.skiplocked.contract;

import io.skiplocked.server.Server;
import java.util.List;
import java.util.stream.Stream;

/** A server, and whether its tables have the lease column. */
public record Setup(Server server, boolean leased) {
    static List<Setup> all() {
        return Server.chosen().stream()
                .flatMap(server -> Stream.of(new Setup(server, false), new Setup(server, true)))
                .filter(setup -> setup.server != (setup.leased ? Server.SQLITE : Server.HSQLDB))
                .toList();
    }

    @Override
    public String toString() {
        return server + (leased ? " leased" : "");
    }
}
