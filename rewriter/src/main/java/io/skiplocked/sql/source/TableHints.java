package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Locking.Strength;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** SQL Server's {@code WITH (READPAST, UPDLOCK)} and the other hints after a table's name. */
final class TableHints {
    private static final Set<String> HINTS = Set.of(
            "READPAST",
            "UPDLOCK",
            "XLOCK",
            "ROWLOCK",
            "PAGLOCK",
            "TABLOCK",
            "TABLOCKX",
            "NOLOCK",
            "NOWAIT",
            "HOLDLOCK",
            "SERIALIZABLE",
            "REPEATABLEREAD",
            "READCOMMITTED",
            "READCOMMITTEDLOCK",
            "READUNCOMMITTED",
            "FORCESEEK",
            "FORCESCAN",
            "NOEXPAND",
            "INDEX");

    private TableHints() {}

    /** Whether the hints' parenthesis is at the index. A single hint may stand without WITH. */
    static boolean startAt(Tokens tokens, int open) {
        return tokens.at(open, "(")
                && tokens.get(open + 1).isAny(HINTS)
                && (tokens.at(open - 1, "WITH")
                        || (tokens.at(open + 2, ")") && tokens.get(open - 1).isIdentifier()));
    }

    static void lift(Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        for (int open = 0; open < tokens.size(); open++) {
            if (startAt(tokens, open)) {
                int start = tokens.at(open - 1, "WITH") ? open - 1 : open;
                int end = tokens.endOfLevel(open + 1) + 1;
                boolean inserted =
                        tokens.at(0, "INSERT") && !tokens.slice(0, start).has("SELECT");
                Locking locking = locking(tokens.slice(open, end));
                if (locking != null && !inserted) {
                    request(statement, start, locking);
                }
                open = statement.replace(start, end, "") - 1;
            }
        }
    }

    private static void request(Lifting statement, int hints, Locking locking) throws SQLException {
        LockRequest earlier = statement.requestAt(hints);
        boolean query = statement.tokens.at(statement.blockOf(hints), "SELECT");
        if (query
                && earlier != null
                && (earlier.locking.onConflict != locking.onConflict || earlier.locking.strength != locking.strength)) {
            throw Refusal.inClaim(
                    "tables with different lock hints", "Give them the same hints, or give hints to one table only");
        }
        // A change locks its rows anyway, and waits for them.
        if (query || locking.onConflict != Locking.OnConflict.WAIT) {
            statement.request(
                    hints,
                    new LockRequest(
                            locking,
                            List.of(List.of(statement.tokens.get(hints - 1).toString())),
                            Set.of()));
        }
    }

    private static @Nullable Locking locking(Tokens hints) throws SQLException {
        if (hints.has("TABLOCK") || hints.has("TABLOCKX")) {
            throw Refusal.untranslatable(
                    "the hint TABLOCK", "Lock the rows with UPDLOCK, or lock the table in the target's own SQL");
        }
        Strength strength = Strength.NONE;
        if (hints.has("UPDLOCK") || hints.has("XLOCK")) {
            strength = hints.has("XLOCK") ? Strength.EXCLUSIVE : Strength.NO_KEY;
        } else if (hints.has("HOLDLOCK") || hints.has("SERIALIZABLE") || hints.has("REPEATABLEREAD")) {
            strength = Strength.SHARE;
        }
        if (hints.has("READPAST")) {
            return Locking.skipping(strength);
        }
        if (strength == Strength.NONE) {
            return null;
        }
        return hints.has("NOWAIT") ? new Locking(strength, Locking.OnConflict.FAIL, 0) : Locking.waiting(strength);
    }
}
