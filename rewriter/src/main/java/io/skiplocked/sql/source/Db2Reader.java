package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Locking.Strength;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Db2's {@code SKIP LOCKED DATA}, with the clauses that stand around it. */
final class Db2Reader {
    private static final Set<String> ISOLATION = Set.of("CS", "RS", "RR", "UR");

    private Db2Reader() {}

    static void lift(Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        int skip = tokens.find(0, "SKIP", "LOCKED", "DATA");
        if (skip < 0) {
            return;
        }
        statement.replace(skip, skip + 3, "");
        List<List<String>> of = new ArrayList<>();
        boolean keeps = false;
        boolean onlyReads = tokens.at(statement.blockOf(skip), "SELECT", "COUNT", "(");
        int at = tokens.startOfLevel(skip);
        Token inBlock = tokens.get(statement.blockOf(skip));
        while (at < tokens.endOfLevel(at)) {
            int end = at;
            if (tokens.at(at, "FOR", "UPDATE") || tokens.at(at, "USE", "AND", "KEEP")) {
                keeps = true;
                end = tokens.at(at, "FOR") ? ForUpdateReader.readOf(tokens, at + 2, of) : at + 5;
            } else if (tokens.at(at, "FOR") && tokens.at(at + 2, "ONLY")) {
                onlyReads = true;
                end = at + 3;
            } else if (tokens.at(at, "WITH") && tokens.get(at + 1).isAny(ISOLATION) && !tokens.at(at + 2, "AS")) {
                keeps |= tokens.get(at + 1).value.startsWith("R");
                onlyReads = true;
                end = at + 2;
            } else if (tokens.at(at, "OPTIMIZE", "FOR")) {
                end = at + 4;
            }
            at = end > at
                    ? statement.replace(at, end, "")
                    : tokens.at(at, "(") ? tokens.endOfLevel(at + 1) + 1 : at + 1;
        }
        boolean locks = keeps || !onlyReads || !inBlock.is("SELECT");
        statement.request(
                at, new LockRequest(Locking.skipping(locks ? Strength.EXCLUSIVE : Strength.NONE), of, Set.of()));
        liftChangeTable(statement);
    }

    private static void liftChangeTable(Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        for (String version : List.of("FINAL", "NEW", "OLD")) {
            int table = tokens.find(0, "FROM", version, "TABLE", "(");
            if (table >= 0) {
                statement.replace(table + 1, table + 3, "");
                statement.nameChange(table + 1, version.equals("OLD") ? Lifting.OLD_ROW + ".*" : "*");
            }
        }
    }
}
