package io.skiplocked.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skiplocked.server.Programs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What other processes see of the file in which SQLite's rows are locked. */
class LockFileTest extends SqliteFixture {
    /** Does what earlier versions did to take a row, and holds it until its input ends. */
    public static final class EarlierVersion {
        private EarlierVersion() {}

        public static void main(String[] args) throws IOException {
            try (FileChannel file =
                    FileChannel.open(Path.of(args[0]), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                System.out.println(file.tryLock(1L << 61, 1, false) != null);
                System.in.readAllBytes();
            }
        }
    }

    @Test
    void aRunOfRowsIsHeldToItsLastAndNoFurther() throws Exception {
        createJobs(7);
        assertThat(worker().claim(5)).containsExactly(1, 2, 3, 4, 5);
        try (WorkerProcess other = new WorkerProcess(database.url, "worker=other", "hold")) {
            assertThat(other.readLine()).isEqualTo("holding 6");
            assertThat(worker().claim(2)).containsExactly(7);
        }
    }

    @Test
    void keysAtTheEndsOfTheRangeAreHeldApart() throws SQLException {
        admin.run("CREATE TABLE wide (id INTEGER PRIMARY KEY, n INT)");
        List<Long> keys = List.of(Long.MIN_VALUE, -1L, 0L, (1L << 62) - 2, (1L << 62) - 1, Long.MAX_VALUE);
        for (int n = 0; n < keys.size(); n++) {
            admin.run("INSERT INTO wide VALUES (?, ?)", keys.get(n), n);
        }
        for (int n = 0; n < keys.size(); n++) {
            assertThat(stranger().claim(1, "SELECT n FROM wide ORDER BY id FOR UPDATE SKIP LOCKED"))
                    .containsExactly(n);
        }
    }

    @Test
    void anEarlierVersionNeverWorksAtTheSameTime() throws Exception {
        createJobs(1);
        Client a = worker();
        Process earlier = startEarlierVersion();
        assertThat(earlier.inputReader().readLine()).isEqualTo("true");
        assertRefused(() -> a.claim(1), "earlier version");
        earlier.getOutputStream().close();
        earlier.waitFor();
        assertThat(a.claim(1)).containsExactly(1);

        Process late = startEarlierVersion();
        late.getOutputStream().close();
        assertThat(late.inputReader().readLine()).isEqualTo("false");
    }

    private Process startEarlierVersion() throws Exception {
        List<String> command = Programs.java(EarlierVersion.class, "32m");
        command.add(database.url.replaceAll("^jdbc:sqlite:|\\?.*", "") + "-skiplocked");
        return new ProcessBuilder(command).start();
    }
}
