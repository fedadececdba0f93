package io.skiplocked.sql.source;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Locking.OnConflict;
import io.skiplocked.sql.model.Locking.Strength;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.rule.Mentions;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The FOR UPDATE clause of Oracle, PostgreSQL and MySQL 8. */
final class ForUpdateReader {
    private static final Set<String> STARTS = Set.of("FOR", "LOCK");

    private ForUpdateReader() {}

    static void lift(Lifting statement) throws SQLException {
        for (int i = 0; i < statement.tokens.size(); i++) {
            if (statement.tokens.get(i).isAny(STARTS) && liftAt(i, statement)) {
                i--;
            }
        }
    }

    private static boolean liftAt(int start, Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        int at = endOfMode(tokens, start);
        if (at == start) {
            return false;
        }
        Strength strength = strength(tokens.slice(start, at), statement.mentions.translation.source);
        List<List<String>> of = new ArrayList<>();
        at = readOf(tokens, at, of);
        Locking locking = Locking.waiting(strength);
        if (tokens.at(at, "SKIP", "LOCKED")) {
            locking = Locking.skipping(strength);
            at += 2;
        } else if (tokens.at(at, "NOWAIT")) {
            locking = new Locking(strength, OnConflict.FAIL, 0);
            at++;
        } else if (tokens.at(at, "WAIT") && tokens.get(at + 1).text.matches("\\d{1,9}")) {
            long seconds = Long.parseLong(tokens.get(at + 1).text);
            locking = new Locking(strength, seconds == 0 ? OnConflict.FAIL : OnConflict.WAIT, seconds);
            at += 2;
        } else if (targetWaitsAlike(statement.mentions, !of.isEmpty(), at)) {
            return false;
        }
        if (statement.requestAt(start) != null) {
            throw Refusal.inClaim("two lock clauses", "Name every table in one clause");
        }
        statement.lift(start, at, new LockRequest(locking, of, Set.of()));
        return true;
    }

    /** Reads the names after OF, if it stands at the index, and returns the index past them. */
    static int readOf(Tokens tokens, int from, List<List<String>> names) {
        int at = from;
        while (tokens.at(at, at == from ? "OF" : ",") && tokens.get(at + 1).isIdentifier()) {
            int end = tokens.endOfName(at + 1);
            names.add(tokens.slice(at + 1, end).split(".").stream()
                    .map(Tokens::toString)
                    .collect(toList()));
            at = end;
        }
        return at;
    }

    private static int endOfMode(Tokens tokens, int start) {
        return IntStream.of(
                        tokens.skip(start, "FOR", "UPDATE"),
                        tokens.skip(start, "FOR", "NO", "KEY", "UPDATE"),
                        tokens.skip(start, "FOR", "SHARE"),
                        tokens.skip(start, "FOR", "KEY", "SHARE"),
                        tokens.skip(start, "LOCK", "IN", "SHARE", "MODE"))
                .max()
                .getAsInt();
    }

    /** On Oracle a locked row does not block the insert of a row that refers to it. */
    private static Strength strength(Tokens mode, Source source) {
        if (mode.has("SHARE")) {
            return Strength.SHARE;
        }
        return mode.has("KEY") || source == Source.ORACLE ? Strength.NO_KEY : Strength.EXCLUSIVE;
    }

    /** Whether the target can be left to run a clause that just waits. */
    private static boolean targetWaitsAlike(Mentions statement, boolean hasOf, int end) throws SQLException {
        Target target = statement.translation.target;
        boolean ownOf = statement.translation.source == Source.TARGET && target.has(Target.Feature.LOCK_OF_TABLES);
        return target.rowLocks != Target.RowLocks.NONE
                && (!hasOf || ownOf)
                && !statement.tokens.has("ROWNUM")
                && !statement.tokens.at(end, "ORDER");
    }
}
