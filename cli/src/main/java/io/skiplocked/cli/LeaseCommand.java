package io.skiplocked.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.jr.ob.JSON;
import io.skiplocked.connection.Session;
import io.skiplocked.lock.LeaseReport;
import io.skiplocked.lock.LeaseSetup;
import io.skiplocked.sql.model.TableInfo;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Installs, shows and removes leases. */
@Command(name = "lease", description = "Install, inspect or remove the lease that clusters and other databases need.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class LeaseCommand {
    private static final String PRINT = "Print the SQL instead of running it.";

    @Spec
    CommandSpec command;

    @Command(description = "Add the lease column to tables, and the skiplocked_leases table to their schema.")
    void install(
            @Mixin Login login,
            @Parameters(paramLabel = "<table>", arity = "1..*") List<String> tables,
            @Option(names = "--print", description = PRINT) boolean print)
            throws SQLException, IOException {
        try (Connection connection = login.connect(Map.of())) {
            LeaseSetup setup = new LeaseSetup(connection.unwrap(Session.class));
            Set<String> printed = new HashSet<>();
            for (String name : tables) {
                TableInfo table = setup.table(name);
                List<String> ddl = setup.installSql(table);
                ddl.stream().filter(printed::add).forEach(statement -> out().println(statement + ";"));
                if (!print) {
                    setup.install(table);
                    out().println("-- " + table.name + (ddl.isEmpty() ? " already has" : " now has")
                            + " the lease column."
                            + (setup.table(name).showsLease()
                                    ? " Clients that do not use skiplocked will see it."
                                    : ""));
                }
            }
        }
    }

    @Command(description = "Remove the lease column from tables, and the skiplocked_leases table with the last one.")
    void uninstall(
            @Mixin Login login,
            @Parameters(paramLabel = "<table>", arity = "1..*") List<String> tables,
            @Option(names = "--print", description = PRINT) boolean print)
            throws SQLException, IOException {
        try (Connection connection = login.connect(Map.of())) {
            LeaseSetup setup = new LeaseSetup(connection.unwrap(Session.class));
            for (String name : tables) {
                TableInfo table = setup.table(name);
                List<String> ddl = setup.uninstallSql(table);
                if (!print) {
                    setup.uninstall(table);
                }
                ddl.forEach(statement -> out().println(statement + ";"));
                if (!print) {
                    out().println("-- " + table.name + " has no lease column.");
                }
            }
        }
    }

    @Command(description = "Show which worker holds which rows, and until when.")
    void status(@Mixin Login login, @Option(names = "--json", description = "Print JSON.") boolean json)
            throws SQLException, IOException {
        try (Connection connection = login.connect(Map.of())) {
            LeaseReport report = new LeaseReport(connection.unwrap(Session.class));
            List<LeaseReport.Holder> holders = report.holders(report.schema());
            if (json) {
                out().println(JSON.std
                        .with(JSON.Feature.PRETTY_PRINT_OUTPUT)
                        .asString(holders.stream().map(LeaseCommand::asJson).toList()));
            } else if (holders.isEmpty()) {
                out().println(
                                report.isInstalled(report.schema())
                                        ? "No rows are leased."
                                        : "The lease is not installed in " + report.schema() + ".");
            } else {
                printTable(holders);
            }
        }
    }

    @Command(description = "Free one worker's rows. Its open transactions can then no longer commit.")
    int release(
            @Mixin Login login,
            @Option(names = "--worker", required = true, description = "The name that status shows.") String worker)
            throws SQLException, IOException {
        try (Connection connection = login.connect(Map.of())) {
            LeaseReport report = new LeaseReport(connection.unwrap(Session.class));
            int leases = 0;
            int rows = 0;
            for (LeaseReport.Holder holder : report.holders(report.schema())) {
                if (holder.worker.equals(worker) && report.release(report.schema(), holder)) {
                    leases++;
                    rows += holder.rows.values().stream().mapToInt(List::size).sum();
                }
            }
            out().println(
                            leases == 0
                                    ? worker + " holds no lease."
                                    : "Released " + rows + " row(s) of " + worker
                                            + ". If its connection is still open, its own server keeps them locked.");
            return leases == 0 ? CommandLine.ExitCode.SOFTWARE : CommandLine.ExitCode.OK;
        }
    }

    private static Map<String, Object> asJson(LeaseReport.Holder holder) {
        return new TreeMap<>(Map.of(
                "worker",
                holder.worker,
                "expiresAt",
                holder.expires.replace(' ', 'T') + "Z",
                "expired",
                holder.expired,
                "rows",
                holder.rows));
    }

    private void printTable(List<LeaseReport.Holder> holders) {
        int width = Math.max(
                holders.stream()
                        .mapToInt(holder -> holder.worker.length())
                        .max()
                        .orElse(0),
                "WORKER".length());
        String line = "%-" + width + "s  %-29s  %s%n";
        out().printf(line, "WORKER", "UNTIL (UTC)", "ROWS");
        for (LeaseReport.Holder holder : holders) {
            String rows = holder.rows.entrySet().stream()
                    .map(table -> table.getKey() + ": "
                            + table.getValue().stream()
                                    .map(key -> String.join("/", key))
                                    .collect(joining(", ")))
                    .collect(joining("; "));
            out().printf(
                            line,
                            holder.worker,
                            holder.expires.replaceFirst("\\..*", "") + (holder.expired ? " (lapsed)" : ""),
                            rows);
        }
    }

    private PrintWriter out() {
        return command.commandLine().getOut();
    }
}
