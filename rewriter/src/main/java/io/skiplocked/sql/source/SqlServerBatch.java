package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements that stand around a change in a T-SQL batch: SET options and transaction control. */
final class SqlServerBatch {
    private static final Set<String> TRANSACTION = Set.of("TRAN", "TRANSACTION");
    private static final Set<String> CONTROLS = Set.of("BEGIN", "COMMIT", "ROLLBACK", "SAVE");
    private static final Set<String> STATEMENTS = Set.of(
            "SELECT",
            "INSERT",
            "UPDATE",
            "DELETE",
            "MERGE",
            "WITH",
            "SET",
            "DECLARE",
            "IF",
            "BEGIN",
            "COMMIT",
            "ROLLBACK",
            "SAVE");
    private static final Set<String> PROCEDURAL =
            Set.of("DECLARE", "IF", "WHILE", "EXEC", "EXECUTE", "WAITFOR", "PRINT", "THROW", "RAISERROR", "END");
    /** Options that change nothing that an application could see here. */
    private static final Set<String> HARMLESS =
            Set.of("NOCOUNT", "ARITHABORT", "DEADLOCK_PRIORITY", "IDENTITY_INSERT", "STATISTICS");
    /** Options whose ON is how every target behaves. */
    private static final Set<String> ALWAYS_ON = Set.of(
            "ANSI_NULLS",
            "ANSI_PADDING",
            "ANSI_WARNINGS",
            "CONCAT_NULL_YIELDS_NULL",
            "QUOTED_IDENTIFIER",
            "ANSI_NULL_DFLT_ON");

    private SqlServerBatch() {}

    static boolean isMarked(Tokens text) {
        Token second = text.get(1);
        return (text.get(0).isAny(CONTROLS) && second.isAny(TRANSACTION))
                || (text.at(0, "SET")
                        && (second.isAny(HARMLESS)
                                || second.isAny(ALWAYS_ON)
                                || second.is("XACT_ABORT")
                                || second.is("TRAN")))
                || text.at(0, "DECLARE", "@");
    }

    /** SET and transaction control end where the next statement starts, and COMMIT starts one anywhere. */
    static void separate(Tokens text) {
        boolean ending = false;
        for (int i = 0; i < text.size(); i++) {
            Token token = text.get(i);
            boolean first = i == 0 || text.at(i - 1, ";");
            if (!first && ((ending && token.isAny(STATEMENTS)) || token.is("COMMIT") || token.is("ROLLBACK"))) {
                text.insert(i, ";");
            } else if (first) {
                ending = token.is("SET") || token.isAny(CONTROLS);
            }
        }
    }

    static @Nullable List<Step> settings(Tokens statement) throws SQLException {
        if (statement.has("@")
                || statement.get(0).isAny(PROCEDURAL)
                || (statement.at(0, "BEGIN") && !statement.get(1).isAny(TRANSACTION))) {
            throw Refusal.untranslatable(
                    statement.has("@") ? "a T-SQL variable" : "T-SQL's " + statement.get(0).value,
                    "Keep that logic in the application, and send the statements one by one");
        }
        Token option = statement.get(1);
        if (!statement.at(0, "SET")) {
            return null;
        }
        boolean on = statement.last().is("ON");
        if (option.isAny(TRANSACTION)) {
            return List.of(new Control(Control.Kind.SESSION_ISOLATION, "", Controls.isolation(statement)));
        }
        if (option.is("IMPLICIT_TRANSACTIONS")) {
            return List.of(Control.of(on ? Control.Kind.AUTOCOMMIT_OFF : Control.Kind.AUTOCOMMIT_ON));
        }
        List<Step> steps = new ArrayList<>();
        for (Tokens each : statement.slice(1, statement.size()).split(",")) {
            Token name = each.get(0);
            if (name.is("XACT_ABORT")) {
                steps.add(new Control(Control.Kind.ABORT_ON_ERROR, "", on ? 1 : 0));
            } else if (!name.isAny(HARMLESS)
                    && !(name.isAny(ALWAYS_ON) && on)
                    && !each.at(0, "NUMERIC_ROUNDABORT", "OFF")) {
                throw Refusal.untranslatable(
                        "SET " + name.value, "Leave it out, or use the JDBC call that does the same");
            }
        }
        return steps;
    }
}
