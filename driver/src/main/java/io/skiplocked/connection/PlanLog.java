package io.skiplocked.connection;

import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Token;
import java.sql.SQLException;
import java.util.StringJoiner;

/** Logs how a text was rewritten, with every literal left out. */
final class PlanLog {
    private PlanLog() {}

    static void write(System.Logger log, String sql, Plan plan, Target target) throws SQLException {
        if (plan.isAsTyped(sql)) {
            return;
        }
        StringJoiner steps = new StringJoiner("; ");
        for (Step step : plan.steps) {
            for (String statement : step.describe()) {
                steps.add(withoutValues(statement, target));
            }
        }
        log.log(System.Logger.Level.DEBUG, "Read as {0}, runs as: {1}", plan.reading.source, steps);
    }

    private static String withoutValues(String sql, Target target) throws SQLException {
        StringBuilder text = new StringBuilder();
        for (Token token : Lexer.scan(sql, target.quoting())) {
            boolean value = token.kind == Token.Kind.STRING
                    || token.kind == Token.Kind.NUMBER
                    || token.kind == Token.Kind.BROKEN;
            text.append(token.spaced ? " " : "").append(value ? "?" : token.text);
        }
        return text.length() == 0 ? sql : text.toString();
    }
}
