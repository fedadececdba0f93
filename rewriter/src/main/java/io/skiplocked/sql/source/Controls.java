package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Control.Kind;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Recognises text that begins or ends a transaction, in any source's or target's words. */
public final class Controls {
    private static final Set<String> NOISE = Set.of("WORK", "TRANSACTION", "TRAN");
    private static final Set<String> BEGIN_OPTIONS =
            Set.of("ISOLATION", "READ", "DEFERRABLE", "NOT", "DEFERRED", "IMMEDIATE", "EXCLUSIVE");
    private static final Set<String> ON = Set.of("1", "ON", "TRUE");
    private static final Set<String> OFF = Set.of("0", "OFF", "FALSE");

    private final Tokens tokens;
    private final Source syntax;
    /** The statement itself, for forms that say more than the JDBC call can. */
    private final Supplier<Step> asTyped;

    private Controls(Tokens tokens, Source syntax, Supplier<Step> asTyped) {
        this.tokens = tokens;
        this.syntax = syntax;
        this.asTyped = asTyped;
    }

    /** The steps for a statement, or null if it is not transaction control. */
    public static @Nullable List<Step> read(Tokens statement, Source syntax, Supplier<Step> asTyped)
            throws SQLException {
        return statement.get(0).kind == Token.Kind.WORD ? new Controls(statement, syntax, asTyped).read() : null;
    }

    private @Nullable List<Step> read() throws SQLException {
        int rest = tokens.get(1).isAny(NOISE) ? 2 : 1;
        switch (tokens.get(0).value) {
            case "BEGIN":
                return rest == 2 || tokens.size() == 1 || (tokens.get(1).isAny(BEGIN_OPTIONS) && !tokens.has("ATOMIC"))
                        ? begin(rest)
                        : null;
            case "START":
                return rest == 2 ? begin(rest) : null;
            case "COMMIT":
            case "END":
                return end(Kind.COMMIT);
            case "ROLLBACK":
            case "ABORT":
                return tokens.at(rest, "TO") ? savepoint(Kind.ROLLBACK_TO) : end(Kind.ROLLBACK);
            case "SAVEPOINT":
            case "SAVE":
                return savepoint(Kind.SAVEPOINT);
            case "RELEASE":
                return savepoint(Kind.RELEASE);
            case "SET":
                return set();
            default:
                return null;
        }
    }

    private List<Step> begin(int rest) {
        if (syntax == Source.SQLSERVER && !tokens.get(rest).isAny(BEGIN_OPTIONS)) {
            return List.of(new Control(Kind.BEGIN_NESTED, tokens.get(rest).identifier(), 0));
        }
        if (tokens.size() == rest || tokens.at(1, "DEFERRED")) {
            return List.of(Control.of(Kind.BEGIN));
        }
        if (tokens.at(1, "IMMEDIATE") || tokens.at(1, "EXCLUSIVE")) {
            return List.of(Control.of(Kind.BEGIN_WRITING));
        }
        return withIsolation(Control.of(Kind.BEGIN), asTyped.get());
    }

    private List<Step> end(Kind kind) {
        if (tokens.has("AND", "CHAIN")) {
            return List.of(Control.of(kind), Control.of(Kind.BEGIN));
        }
        if (tokens.has("PREPARED") || (tokens.has("RELEASE") && !tokens.has("NO", "RELEASE"))) {
            return List.of(Control.of(kind), asTyped.get());
        }
        // SQL Server names a transaction or a savepoint in the same place.
        boolean named =
                kind == Kind.ROLLBACK && tokens.size() == 3 && tokens.get(1).isAny(NOISE);
        return List.of(new Control(kind, named ? tokens.last().identifier() : "", 0));
    }

    private @Nullable List<Step> savepoint(Kind kind) {
        boolean named = tokens.size() > 1 && tokens.last().isIdentifier();
        return named ? List.of(new Control(kind, tokens.last().identifier(), 0)) : null;
    }

    private @Nullable List<Step> set() throws SQLException {
        if (tokens.at(1, "TRANSACTION")) {
            return withIsolation(asTyped.get());
        }
        List<Tokens> assignments = tokens.split(",");
        for (Tokens assignment : assignments) {
            int name = assignment.find(0, "AUTOCOMMIT");
            boolean userVariable = assignment.at(name - 1, "@") && !assignment.at(name - 2, "@");
            boolean assigned = name >= 0
                    && !userVariable
                    && !assignment.has("GLOBAL")
                    && !assignment.slice(0, name).has("=");
            if (assigned) {
                Control control = Control.of(autoCommit(assignment.last()));
                return assignments.size() == 1 ? List.of(control) : List.of(control, asTyped.get());
            }
        }
        return null;
    }

    private static Kind autoCommit(Token value) throws SQLException {
        String word = value.value.toUpperCase(Locale.ROOT);
        if (value.kind == Token.Kind.MARKER || (!ON.contains(word) && !OFF.contains(word))) {
            throw Refusal.of("SET autocommit needs a literal 0 or 1", "Call Connection.setAutoCommit instead");
        }
        return ON.contains(word) ? Kind.AUTOCOMMIT_ON : Kind.AUTOCOMMIT_OFF;
    }

    private List<Step> withIsolation(Step... steps) {
        List<Step> all = new ArrayList<>(List.of(steps));
        if (tokens.has("ISOLATION", "LEVEL")) {
            all.add(new Control(Kind.TRANSACTION_ISOLATION, "", isolation(tokens)));
        }
        return all;
    }

    static int isolation(Tokens statement) {
        if (statement.has("COMMITTED")) {
            return Connection.TRANSACTION_READ_COMMITTED;
        }
        if (statement.has("UNCOMMITTED")) {
            return Connection.TRANSACTION_READ_UNCOMMITTED;
        }
        return statement.has("SERIALIZABLE")
                ? Connection.TRANSACTION_SERIALIZABLE
                : Connection.TRANSACTION_REPEATABLE_READ;
    }
}
