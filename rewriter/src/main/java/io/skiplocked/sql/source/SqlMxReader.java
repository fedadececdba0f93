package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Locking.Strength;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** NonStop SQL/MX: access clauses, lock modes, streams, and changes embedded in a query. */
final class SqlMxReader implements SourceReader {
    private static final List<List<String>> ACCESS = List.of(
            List.of("SKIP", "CONFLICT"),
            List.of("READ", "COMMITTED"),
            List.of("READ", "UNCOMMITTED"),
            List.of("REPEATABLE", "READ"),
            List.of("REPEATABLE"),
            List.of("SERIALIZABLE"),
            List.of("STABLE"),
            List.of("BROWSE"));
    /** Defaults that change what statements mean. The rest only steer the optimizer. */
    private static final Set<String> MEANINGFUL_DEFAULTS =
            Set.of("SCHEMA", "CATALOG", "NAMETYPE", "ISOLATION_LEVEL", "TIMEOUT");

    private static final int MILLIS_PER_HUNDREDTH = 10;

    @Override
    public boolean isMarked(Tokens statement) {
        for (int i = 0; i < statement.size(); i++) {
            if ((statement.at(i, "ACCESS") && startOfAccess(statement, i) >= 0)
                    || startsStream(statement, i)
                    || startsCount(statement, i)
                    || (statement.at(i, "FROM", "(") && startsChange(statement, i + 2) && !statement.has("OUTPUT"))) {
                return true;
            }
        }
        return statement.at(0, "CONTROL", "QUERY") || (statement.at(0, "SET") && statement.has("STREAM", "TIMEOUT"));
    }

    @Override
    public @Nullable List<Step> settings(Tokens statement) throws SQLException {
        if (!statement.at(0, "CONTROL") && !(statement.at(0, "SET") && statement.has("STREAM", "TIMEOUT"))) {
            return null;
        }
        if (statement.has("STREAM_TIMEOUT") || statement.at(0, "SET") || statement.has("*", "RESET")) {
            String hundredths = statement.last().value.trim();
            if (!hundredths.matches("RESET|-?\\d{1,12}") || statement.last().kind == Token.Kind.MARKER) {
                throw Refusal.of(
                        "the stream timeout is not a number",
                        "Give hundredths of a second as a literal, or '-1' to wait for ever");
            }
            long millis = hundredths.equals("RESET")
                    ? Control.RESET
                    : Math.max(Control.FOREVER, Long.parseLong(hundredths) * MILLIS_PER_HUNDREDTH);
            return List.of(new Control(Control.Kind.STREAM_TIMEOUT, "", millis));
        }
        if (statement.get(3).isAny(MEANINGFUL_DEFAULTS)) {
            throw Refusal.untranslatable(
                    "CONTROL QUERY DEFAULT " + statement.get(3).value, "Use the JDBC call or the target's own setting");
        }
        return List.of();
    }

    @Override
    public void lift(Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        if (tokens.has("SET", "ON", "ROLLBACK")) {
            throw Refusal.untranslatable(
                    "SET ON ROLLBACK", "Make that change in a transaction of its own after the rollback");
        }
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.at(i, "ASCENDING") || tokens.at(i, "DESCENDING")) {
                statement.replace(i, i + 1, tokens.at(i, "ASCENDING") ? "ASC" : "DESC");
            } else if (tokens.get(i).kind == Token.Kind.WORD
                    && tokens.get(i).value.startsWith("_")
                    && tokens.get(i + 1).kind == Token.Kind.STRING) {
                statement.replace(i, i + 1, "");
            } else if (tokens.at(i, "RETURN")) {
                statement.replace(i, i + 1, "RETURNING");
                statement.markVersions(i, tokens.endOfLevel(i), "OLD", "NEW");
            } else if (startsStream(tokens, i)) {
                statement.lift(i, i + 2, LockRequest.of(Locking.waiting(Strength.NONE), Claim.Trait.STREAM));
                statement.replace(tokens.endOfLevel(i), tokens.endOfLevel(i) + 1, "");
            }
        }
        liftAccess(statement);
        liftCounts(statement);
        for (int from = tokens.find(0, "FROM", "("); from >= 0; from = tokens.find(from + 1, "FROM", "(")) {
            if (startsChange(tokens, from + 2)) {
                statement.request(from + 3, LockRequest.of(Locking.waiting(Strength.NO_KEY), Claim.Trait.ROW_BY_ROW));
                statement.nameChange(from + 1, "*");
                return;
            }
        }
    }

    private static void liftAccess(Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        for (int i = 0; i < tokens.size(); i++) {
            int start = tokens.at(i, "ACCESS") ? startOfAccess(tokens, i) : -1;
            if (start >= 0) {
                Tokens level = tokens.slice(start, i);
                boolean keepsReads = (level.has("SERIALIZABLE") || level.has("REPEATABLE"))
                        && tokens.at(statement.blockOf(i), "SELECT");
                if (level.has("SKIP") || keepsReads) {
                    statement.request(
                            i,
                            LockRequest.of(
                                    keepsReads ? Locking.waiting(Strength.SHARE) : Locking.skipping(Strength.NONE)));
                }
                i = statement.replace(tokens.at(start - 1, "FOR") ? start - 1 : start, i + 1, "") - 1;
            } else if (tokens.at(i, "IN", "SHARE", "MODE") || tokens.at(i, "IN", "EXCLUSIVE", "MODE")) {
                statement.lift(
                        i,
                        i + 3,
                        LockRequest.of(
                                Locking.waiting(tokens.at(i + 1, "SHARE") ? Strength.SHARE : Strength.EXCLUSIVE)));
                i--;
            } else if (tokens.at(i, "FOR", "UPDATE")) {
                List<List<String>> of = new ArrayList<>();
                int end = ForUpdateReader.readOf(tokens, i + 2, of);
                statement.lift(i, end, new LockRequest(Locking.waiting(Strength.EXCLUSIVE), of, Set.of()));
                i--;
            }
        }
    }

    private static void liftCounts(Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        for (int i = 0; i < tokens.size(); i++) {
            if (startsCount(tokens, i)) {
                if (tokens.at(i + 1, "LAST")) {
                    throw Refusal.untranslatable("[LAST n]", "Reverse the ORDER BY, and use [FIRST n]");
                }
                Tokens count = tokens.slice(i + 2, i + 3);
                if (startsChange(tokens, i - 1)) {
                    statement.limitChange(i, i + 4, count);
                } else {
                    statement.replace(i, i + 4, "");
                    tokens.insert(tokens.skip(i, "DISTINCT"), "TOP (" + count + ")");
                }
            }
        }
    }

    private static int startOfAccess(Tokens tokens, int access) {
        for (List<String> level : ACCESS) {
            if (tokens.at(access - level.size(), level.toArray(new String[0]))) {
                return access - level.size();
            }
        }
        return -1;
    }

    private static boolean startsStream(Tokens tokens, int i) {
        return tokens.at(i, "STREAM", "(")
                && (tokens.at(i - 1, "FROM")
                        || tokens.at(i - 1, "UPDATE")
                        || tokens.at(i - 1, "JOIN")
                        || tokens.at(i - 1, ","));
    }

    private static boolean startsCount(Tokens tokens, int i) {
        return tokens.at(i, "[")
                && tokens.at(i + 3, "]")
                && !tokens.get(i + 2).isIdentifier()
                && (tokens.at(i + 1, "FIRST") || tokens.at(i + 1, "ANY") || tokens.at(i + 1, "LAST"));
    }

    private static boolean startsChange(Tokens tokens, int i) {
        return tokens.at(i, "DELETE") || tokens.at(i, "UPDATE");
    }
}
