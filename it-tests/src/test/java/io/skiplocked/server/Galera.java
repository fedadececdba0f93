package io.skiplocked.server;

import java.io.File;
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

    /** Hands a joining node its position, after which Galera itself sends what the node has missed. */
    private static final String TRANSFER = """
            #!/bin/sh
            while [ $# -gt 0 ]; do
              case "$1" in --role) role=$2;; --address) address=$2;; --datadir) data=$2;; --gtid) gtid=$2;; --mysqld-args) break;; esac
              shift
            done
            if [ "$role" = joiner ]; then
              echo "ready 127.0.0.1:1${data}position"
              for _ in $(seq 600); do [ -s "${data}position" ] || sleep 0.1; done
              cat "${data}position"
            else
              echo "$gtid 0" > "${address#127.0.0.1:1}"
              echo "done $gtid"
            fi
            """;

    /** The core packages have no scripts to copy a node's data, so the later nodes start from a copy of the first one's. */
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
        Files.writeString(first.folder.resolve("wsrep_sst_position"), TRANSFER)
                .toFile()
                .setExecutable(true);
        for (int i = 0; i < NODES; i++) {
            Path folder = Files.createTempDirectory("skiplocked");
            Programs.run(List.of("cp", "-a", first.folder.resolve("data").toString(), folder.toString()), Map.of());
            nodes.add(Launchers.mariaDb1011(
                    folder, Map.of("PATH", first.folder + File.pathSeparator + System.getenv("PATH"))));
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
            "--wsrep-sst-method=position",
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
