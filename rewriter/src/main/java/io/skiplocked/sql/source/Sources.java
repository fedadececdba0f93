package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.rule.LeaseRules;
import io.skiplocked.sql.rule.Mentions;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Quoting;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whose SQL a text is, and hands each statement to that source's reader. */
public final class Sources {
    private static final Map<Source, SourceReader> READERS = new LinkedHashMap<>();

    static {
        // SQL/MX comes first, since SQL Server would take its [FIRST n] for a name.
        READERS.put(Source.SQLMX, new SqlMxReader());
        READERS.put(Source.SQLSERVER, new SqlServerReader());
        READERS.put(Source.ORACLE, new OracleReader());
    }

    /** Words that neither Oracle nor the other sources have, but some target does. */
    private static final Set<String> TARGET_WORDS = Set.of("AUTO_INCREMENT", "AUTOINCREMENT", "::", "\\");

    public final Tokens tokens;
    /** Whose rules the text's values follow. */
    public final Source source;
    /** Whether anything was cut from the text or put into it. */
    public final boolean edited;
    /** Whose syntax the text has. A claim's may differ from the source that is set. */
    public final Source syntax;

    private Sources(Tokens tokens, Source source, Source syntax, boolean edited) {
        this.edited = edited;
        this.tokens = tokens;
        this.source = source;
        this.syntax = syntax;
    }

    /** Scans a text as the source that is set, or as the one that its marks show. */
    public static Sources scan(String sql, @Nullable Source set, Target target) throws SQLException {
        Source assumed = set == null ? Source.ORACLE : set;
        Tokens tokens = Lexer.scan(sql, quoting(assumed, target));
        boolean claims = claimWords(tokens) != null || tokens.has("FROM", "STREAM", "(");
        if (claims && assumed == Source.SQLSERVER) {
            tokens = Lexer.scan(sql, Quoting.STANDARD);
        }
        Source syntax = set == null || claims ? marked(tokens, assumed, set == null) : assumed;
        if (claims || !quoting(syntax, target).equals(quoting(assumed, target))) {
            tokens = Lexer.scan(sql, quoting(syntax, target));
        }
        int scanned = tokens.size();
        if (READERS.containsKey(syntax)) {
            READERS.get(syntax).separate(tokens);
        }
        return new Sources(tokens, set == null ? syntax : set, syntax, tokens.size() != scanned);
    }

    /** The words by which a statement asks to step around held rows, or null if it has none. */
    public static @Nullable String claimWords(Tokens statement) {
        for (int i = 0; i < statement.size(); i++) {
            if (statement.at(i, "SKIP", "LOCKED") || statement.at(i, "SKIP", "CONFLICT")) {
                return statement.at(i + 1, "LOCKED") ? "SKIP LOCKED" : "SKIP CONFLICT ACCESS";
            }
            if (statement.at(i, "READPAST")) {
                return "READPAST";
            }
        }
        return null;
    }

    /** The steps for a statement that sets something in the text's source, or null if it is none. */
    public @Nullable List<Step> settings(Tokens statement) throws SQLException {
        SourceReader reader = READERS.get(syntax);
        return reader == null ? null : reader.settings(statement);
    }

    /** Makes one statement of the text fit for the parser. */
    public Lifting lift(Mentions statement) throws SQLException {
        Lifting lifting = new Lifting(statement);
        SourceReader reader = READERS.get(syntax);
        if (reader != null) {
            reader.lift(lifting);
        }
        Db2Reader.lift(lifting);
        ForUpdateReader.lift(lifting);
        lifting.noteChange(LeaseRules.listInsertedColumns(statement));
        return lifting;
    }

    private static Source marked(Tokens tokens, Source assumed, boolean guessing) {
        for (Map.Entry<Source, SourceReader> reader : READERS.entrySet()) {
            if (reader.getValue().isMarked(tokens)) {
                return reader.getKey();
            }
        }
        return guessing && hasTargetMark(tokens) ? Source.TARGET : assumed;
    }

    private static boolean hasTargetMark(Tokens tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            Token.Kind next = tokens.get(i + 1).kind;
            if (token.isAny(TARGET_WORDS)
                    || token.kind == Token.Kind.BROKEN
                    || (token.kind == Token.Kind.NAME && token.text.startsWith("`"))
                    || (token.is("LIMIT") && (next == Token.Kind.NUMBER || next == Token.Kind.MARKER))
                    || (token.is(")") && tokens.at(i + 1, "ENGINE"))
                    || (token.is("ON") && (tokens.at(i + 1, "DUPLICATE", "KEY") || tokens.at(i + 1, "CONFLICT")))) {
                return true;
            }
        }
        return false;
    }

    public static Quoting quoting(@Nullable Source source, Target target) {
        if (source == Source.TARGET) {
            return target.quoting();
        }
        return source == Source.SQLSERVER ? Quoting.BRACKETS : Quoting.STANDARD;
    }
}
