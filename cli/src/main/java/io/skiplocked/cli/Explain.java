package io.skiplocked.cli;

import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.claim.Outline;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Step;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Shows what the driver would do for one text. */
@Command(
        name = "explain",
        description = "Print the strategy and the statements that would run for some SQL. Nothing is executed.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class Explain implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Mixin
    Planning planning;

    @Parameters(paramLabel = "<sql>")
    String sql;

    @Override
    public Integer call() throws SQLException, IOException {
        PrintWriter out = command.commandLine().getOut();
        try (Planning open = planning) {
            Plan plan = open.plan(sql);
            boolean offline = open.session() == null;
            out.printf(
                    "Source:   %s%s%n",
                    plan.reading.source.name().toLowerCase(Locale.ROOT), plan.reading.guessed ? " (guessed)" : "");
            out.printf(
                    "Target:   %s%n",
                    offline ? open.target + " (offline: each table is assumed to have the key id)" : open.server());
            out.printf("Verdict:  %s%n", Verdict.of(sql, plan));
            open.strategies(plan).forEach(strategy -> out.printf("Strategy: %s%n", strategy));
            out.printf("%nRuns:%n");
            for (Step step : plan.steps) {
                if (step instanceof ClaimStatements claim) {
                    Outline.of(claim)
                            .forEach((purpose, statement) -> out.printf("  -- %s%n  %s%n", purpose, statement.text));
                } else {
                    step.describe().forEach(statement -> out.println("  " + statement));
                }
            }
            Advice.on(plan, !offline).forEach(advice -> out.printf("%nWarning: %s%n", advice));
        }
        return CommandLine.ExitCode.OK;
    }
}
