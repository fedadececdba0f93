package io.skiplocked.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Three Galera nodes on loopback. */
public final class Galera implements AutoCloseable {
    private static final int NODES = 3;

    public final List<LocalServer> nodes = new ArrayList<>();

    /** The core packages cannot transfer state, so the later nodes start from a copy of the first one's data. */
    public Galera() throws Exception {
        Path library = Stream.of("/usr/lib/galera", "/usr/lib64/galera-4", "/usr/lib64/galera")
                .map(folder -> Path.of(folder, "libgalera_smm.so"))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> Server.missing("galera-4 is not installed. See docs/testing.md."));
        List<Integer> ports = new ArrayList<>();
        for (int i = 0; i < NODES; i++) {
            ports.add(LocalServer.freePort());
        }
        LocalServer first = Server.MARIADB1011.launch(settings(library, ports.get(0), ""));
        first.stop();
        nodes.add(first);
        for (int i = 1; i < NODES; i++) {
            Path folder = Files.createTempDirectory("skiplocked");
            Programs.run(List.of("cp", "-a", first.folder.resolve("data").toString(), folder.toString()), Map.of());
            nodes.add(Launchers.mariaDb1011(folder));
        }
        for (int i = 0; i < NODES; i++) {
            nodes.get(i).start(settings(library, ports.get(i), i == 0 ? "" : "127.0.0.1:" + ports.get(0)));
        }
    }

    private static String[] settings(Path library, int port, String peers) throws IOException {
        return new String[] {
            "--binlog-format=ROW",
            "--innodb-autoinc-lock-mode=2",
            "--wsrep-on=ON",
            "--wsrep-provider=" + library,
            "--wsrep-cluster-address=gcomm://" + peers,
            "--wsrep-node-address=127.0.0.1:" + port,
            "--wsrep-provider-options=gmcast.listen_addr=tcp://127.0.0.1:" + port + ";ist.recv_addr=127.0.0.1:"
                    + LocalServer.freePort() + ";gcache.size=32M"
        };
    }

    @Override
    public void close() {
        nodes.forEach(LocalServer::close);
    }
}
