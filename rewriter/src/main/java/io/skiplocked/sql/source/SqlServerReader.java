package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** SQL Server: table hints, TOP and OUTPUT on changes, and the batch around them. */
final class SqlServerReader implements SourceReader {
    private static final Set<String> CLOCKS =
            Set.of("GETDATE", "GETUTCDATE", "SYSDATETIME", "SYSUTCDATETIME", "SYSDATETIMEOFFSET", "NEWID");
    private static final Set<String> BEFORE_NAME =
            Set.of("SELECT", "FROM", "JOIN", "INTO", "UPDATE", "TABLE", "WHERE", "SET", ".");
    private static final Set<String> BEFORE_TOP = Set.of("SELECT", "DISTINCT", "DELETE", "UPDATE");
    private static final Set<String> AFTER_OUTPUT =
            Set.of("FROM", "WHERE", "VALUES", "SELECT", "DEFAULT", "INTO", "OPTION");
    private static final Set<String> AFTER_SELECT_LIST = Set.of(",", "FROM", "WHERE", "UNION", "ORDER");
    private static final Set<String> COMPOUND = Set.of("+", "-", "*", "/");

    @Override
    public boolean isMarked(Tokens statement) {
        for (int i = 0; i < statement.size(); i++) {
            Token token = statement.get(i);
            Token next = statement.get(i + 1);
            if ((token.is("DBO") && (next.is(".") || next.is("]")))
                    || startsTop(statement, i)
                    || TableHints.startAt(statement, i)
                    || (token.is("OUTPUT") && (next.is("INSERTED") || next.is("DELETED")))
                    || (token.isAny(CLOCKS) && next.is("("))
                    || (token.is("[") && statement.get(i - 1).isAny(BEFORE_NAME))) {
                return true;
            }
        }
        return SqlServerBatch.isMarked(statement);
    }

    @Override
    public void separate(Tokens text) {
        SqlServerBatch.separate(text);
    }

    @Override
    public @Nullable List<Step> settings(Tokens statement) throws SQLException {
        return SqlServerBatch.settings(statement);
    }

    @Override
    public void lift(Lifting statement) throws SQLException {
        Tokens tokens = statement.tokens;
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i).isIdentifier() && tokens.get(i).value.equalsIgnoreCase("dbo") && tokens.at(i + 1, ".")) {
                statement.replace(i, i + 2, "");
            } else if (tokens.at(i, "OPTION", "(")) {
                statement.replace(i, tokens.endOfLevel(i + 2) + 1, "");
            } else if (tokens.get(i).isAny(COMPOUND) && tokens.at(i + 1, "=")) {
                expandAssignment(statement, i);
            } else if (tokens.at(i, "SELECT")) {
                moveAliases(statement, i);
            }
        }
        if (tokens.at(0, "INSERT") && !tokens.at(1, "INTO")) {
            statement.replace(1, 1, "INTO");
        }
        TableHints.lift(statement);
        int change = tokens.nextAtLevel(0, Set.of("INSERT", "UPDATE", "DELETE", "MERGE"));
        if (Effects.isDataStatement(tokens) && change < tokens.size()) {
            liftChange(statement, change);
        } else if (tokens.has("OUTPUT", "DELETED") || tokens.has("OUTPUT", "INSERTED")) {
            throw Refusal.untranslatable(
                    "OUTPUT inside another statement", "Run the change by itself, and read its rows");
        }
    }

    private static void liftChange(Lifting statement, int change) throws SQLException {
        Tokens tokens = statement.tokens;
        boolean ofRows = tokens.at(change, "UPDATE") || tokens.at(change, "DELETE");
        int output = tokens.nextAtLevel(change, Set.of("OUTPUT"));
        boolean returns = output < tokens.size();
        if (returns) {
            int end = tokens.nextAtLevel(output, AFTER_OUTPUT);
            if (tokens.at(end, "INTO") || tokens.at(change, "MERGE")) {
                throw Refusal.untranslatable(
                        tokens.at(end, "INTO") ? "OUTPUT INTO" : "OUTPUT on MERGE",
                        "Read the rows of a plain OUTPUT, and insert them");
            }
            statement.markVersions(output, end, "DELETED", "INSERTED");
            statement.replace(output, output + 1, "RETURNING");
            tokens.move(output, end, tokens.size());
        }
        if (ofRows && startsTop(tokens, change + 1)) {
            int end = tokens.at(change + 2, "(") ? tokens.endOfLevel(change + 3) + 1 : change + 3;
            if (tokens.at(end, "PERCENT")) {
                throw Refusal.untranslatable("TOP PERCENT", "Give a plain number of rows");
            }
            statement.limitChange(change + 1, end, tokens.slice(change + 2, end));
        }
        // The parser reads DELETE target FROM tables only if the first of them is a plain table.
        int from = ofRows ? tokens.nextAtLevel(change + 2, Set.of("FROM")) : tokens.size();
        boolean joins = from < tokens.size();
        if (tokens.at(change, "DELETE")) {
            statement.replace(from, from + 1, joins ? "FROM " + Lifting.NO_TABLE + "," : "");
            statement.replace(change + 1, tokens.skip(change + 1, "FROM"), joins ? "" : "FROM");
        }
        // The target may be a view or an alias, which a claim sees through on every target.
        if (ofRows && (returns || change > 0 || joins)) {
            statement.request(change + 1, LockRequest.of(Locking.waiting(Locking.Strength.NO_KEY)));
        }
    }

    /** {@code a += b} is {@code a = a + (b)}. */
    private static void expandAssignment(Lifting statement, int operator) {
        Tokens tokens = statement.tokens;
        int start = tokens.at(operator - 2, ".") ? operator - 3 : operator - 1;
        tokens.insert(tokens.nextAtLevel(operator, Set.of(",", "OUTPUT", "FROM", "WHERE", "OPTION")), ")");
        statement.replace(operator, operator + 2, "= " + tokens.slice(start, operator + 1) + " (");
    }

    /** {@code SELECT name = value} is {@code SELECT value AS name}, where any other dialect would compare. */
    private static void moveAliases(Lifting statement, int select) {
        Tokens tokens = statement.tokens;
        int item = tokens.skip(select + 1, "DISTINCT");
        if (startsTop(tokens, item)) {
            item = tokens.at(item + 1, "(") ? tokens.endOfLevel(item + 2) + 1 : item + 2;
        }
        for (boolean more = true; more; item++) {
            if (tokens.get(item).isIdentifier() && tokens.at(item + 1, "=")) {
                tokens.insert(tokens.nextAtLevel(item, AFTER_SELECT_LIST), "AS " + tokens.get(item));
                statement.replace(item, item + 2, "");
            }
            item = tokens.nextAtLevel(item, AFTER_SELECT_LIST);
            more = tokens.at(item, ",");
        }
    }

    private static boolean startsTop(Tokens tokens, int i) {
        Token.Kind next = tokens.get(i + 1).kind;
        return tokens.at(i, "TOP")
                && tokens.get(i - 1).isAny(BEFORE_TOP)
                && (tokens.at(i + 1, "(") || next == Token.Kind.NUMBER || next == Token.Kind.MARKER);
    }
}
