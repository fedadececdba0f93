package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Effect;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.util.Set;

/** Tells what a statement may do to its session, from its words alone. */
public final class Effects {
    private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "(", "VALUES", "TABLE");
    private static final Set<String> CHANGES = Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE");
    private static final Set<String> MAKE_A_QUERY_WRITE =
            Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "INTO", "SHARE");
    private static final Set<String> DEFINITIONS =
            Set.of("CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE", "GRANT", "REVOKE", "COMMENT", "RUNSCRIPT");
    private static final Set<String> SETTINGS = Set.of("SET", "USE", "RESET", "DISCARD", "PRAGMA", "ATTACH", "DETACH");
    private static final Set<String> INQUIRIES = Set.of("SHOW", "DESCRIBE", "DESC", "EXPLAIN");
    private static final Set<String> ROUTINES = Set.of("PROCEDURE", "FUNCTION", "TRIGGER", "EVENT", "PACKAGE", "ALIAS");
    private static final Set<String> AFTER_ROUTINE_KIND = Set.of("(", "AS", "TABLE", "INDEX", "VIEW", "SEQUENCE", ";");

    private static final Set<String> AFTER_BEGIN =
            Set.of(";", "TRANSACTION", "TRAN", "WORK", "ISOLATION", "IMMEDIATE", "DEFERRED");

    private Effects() {}

    public static Effect of(Tokens statement) {
        Token first = statement.get(0);
        if (first.isAny(QUERIES)) {
            return ofQuery(statement);
        }
        if (first.isAny(SETTINGS) || statement.at(0, "ALTER", "SESSION")) {
            return statement.at(1, "TRANSACTION") ? Effect.NONE : Effect.SETTING;
        }
        if (first.isAny(DEFINITIONS)) {
            return Effect.SCHEMA;
        }
        return first.isAny(INQUIRIES) ? Effect.READ : Effect.WRITE;
    }

    private static Effect ofQuery(Tokens statement) {
        Effect effect = Effect.NONE;
        for (Token token : statement) {
            if (token.isAny(MAKE_A_QUERY_WRITE)) {
                return Effect.WRITE;
            }
            if (token.is("SET_CONFIG")) {
                return Effect.SETTING;
            }
            if (token.is("FROM") || token.is("(")) {
                effect = Effect.READ;
            }
        }
        return effect;
    }

    /** Whether the statement is a query or a change of rows. */
    public static boolean isDataStatement(Tokens statement) {
        return statement.get(0).isAny(QUERIES) || statement.get(0).isAny(CHANGES);
    }

    /** Whether the text is procedural code, whose semicolons do not end statements. */
    public static boolean isProcedural(Tokens text) {
        if (text.at(0, "CREATE")) {
            for (int i = 1; i < text.size() && !text.get(i).isAny(AFTER_ROUTINE_KIND); i++) {
                if (text.get(i).isAny(ROUTINES)) {
                    return true;
                }
            }
        }
        boolean closed = text.at(text.size() - 1, "END") || text.at(text.size() - 2, "END");
        return closed && opensBlock(text);
    }

    /** Whether a text starts as an anonymous block does, and not as a transaction. */
    public static boolean opensBlock(Tokens text) {
        return text.at(0, "DECLARE") || (text.at(0, "BEGIN") && (!text.get(1).isAny(AFTER_BEGIN) || text.at(2, "(")));
    }
}
