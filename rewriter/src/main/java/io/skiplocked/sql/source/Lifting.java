package io.skiplocked.sql.source;

import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.rule.Mentions;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.OracleHint;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.update.Update;
import org.jspecify.annotations.Nullable;

/**
 * A statement on its way to the parser. A clause that is lifted out leaves a numbered hint on its
 * query block, by which it is found again in the tree.
 */
public final class Lifting {
    private static final Set<String> BLOCKS = Set.of("SELECT", "UPDATE", "DELETE");
    private static final Set<String> NOT_A_BLOCK_AFTER = Set.of("FOR", "KEY", "DO", "KEEP");

    public static final String OLD_ROW = "skiplocked_old";
    /** Stands first in a DELETE's list of tables for the parser's sake, and means nothing. */
    public static final String NO_TABLE = "skiplocked_none";

    public static final String NEW_ROW = "skiplocked_new";

    private static final Set<String> AFTER_TABLE = Set.of("WHERE", "ORDER", "FETCH", "FOR", "GROUP", "JOIN", "WITH");
    private static final String HINT = "block";

    /** The markers after RETURNING INTO, which take the returned values in turn. */
    public final List<Integer> outMarkers = new ArrayList<>(0);

    final Tokens tokens;
    final Mentions mentions;

    private final Map<Token, LockRequest> requests = new LinkedHashMap<>();
    private boolean changed;

    Lifting(Mentions mentions) {
        this.tokens = mentions.tokens;
        this.mentions = mentions;
    }

    /** Whether a reader changed the statement, so that it cannot go to the target as typed. */
    public boolean isChanged() {
        return changed;
    }

    public boolean hasClaim() {
        return !requests.isEmpty();
    }

    void noteChange(boolean happened) {
        changed |= happened;
    }

    int replace(int from, int to, String neutralSql) {
        changed = true;
        return tokens.replace(from, to, neutralSql);
    }

    /** Removes a lock clause, and notes it for the block that it stood in. */
    void lift(int from, int to, LockRequest request) throws SQLException {
        request(from, request);
        replace(from, to, "");
    }

    /** Adds to what the block around a token asks for. */
    void request(int index, LockRequest request) throws SQLException {
        requests.merge(tokens.get(blockOf(index)), request, LockRequest::and);
    }

    @Nullable
    LockRequest requestAt(int index) throws SQLException {
        return requests.get(tokens.get(blockOf(index)));
    }

    /** Turns the row count that follows UPDATE or DELETE into a LIMIT at the end of that change. */
    void limitChange(int from, int to, Tokens count) throws SQLException {
        request(from, LockRequest.of(Locking.waiting(Locking.Strength.NO_KEY)));
        tokens.insert(tokens.nextAtLevel(to, Set.of("RETURNING")), "LIMIT " + count);
        replace(from, to, "");
    }

    /**
     * Turns {@code SELECT ... FROM (change) alias (columns)} into the form that the parser knows,
     * {@code WITH alias (columns) AS (change RETURNING ...) SELECT ... FROM alias}.
     */
    void nameChange(int open, String returningByDefault) throws SQLException {
        request(open + 2, LockRequest.of(Locking.waiting(Locking.Strength.NO_KEY)));
        int close = tokens.nextAtLevel(open + 1, Set.of("RETURNING"));
        close = tokens.at(close, ")")
                ? tokens.insert(close, "RETURNING " + returningByDefault)
                : tokens.endOfLevel(close);
        int name = tokens.skip(close + 1, "AS");
        boolean named = tokens.get(name).isIdentifier() && !tokens.get(name).isAny(AFTER_TABLE);
        int end = !named ? name : tokens.at(name + 1, "(") ? tokens.endOfLevel(name + 2) + 1 : name + 1;
        String heading = named ? tokens.slice(name, end).toString() : "skiplocked_changed";
        replace(close + 1, end, named ? tokens.get(name).toString() : heading);
        tokens.move(open, close + 1, 0);
        tokens.insert(0, "WITH " + heading + " AS");
    }

    /** Gives the old and the new row of a change the names by which the claim's reader knows them. */
    void markVersions(int from, int to, String oldRow, String newRow) {
        for (int i = from; i < to; i++) {
            String name = tokens.get(i).isIdentifier() && tokens.at(i + 1, ".") ? tokens.get(i).value : "";
            if (name.equalsIgnoreCase(oldRow) || name.equalsIgnoreCase(newRow)) {
                replace(i, i + 1, name.equalsIgnoreCase(oldRow) ? OLD_ROW : NEW_ROW);
            }
        }
    }

    /** The index of the keyword that starts the query block or change around a token. */
    int blockOf(int index) throws SQLException {
        int start = tokens.startOfLevel(index);
        int block = -1;
        for (int i = tokens.nextAtLevel(start, BLOCKS); i < index; i = tokens.nextAtLevel(i + 1, BLOCKS)) {
            block = tokens.get(i - 1).isAny(NOT_A_BLOCK_AFTER) ? block : i;
        }
        if (block >= 0) {
            return block;
        }
        if (tokens.at(start, "(", "SELECT") || tokens.at(start, "(", "(")) {
            return blockOf(tokens.endOfLevel(start + 1));
        }
        throw Refusal.of("a lock clause stands outside any SELECT", "Put it at the end of the query");
    }

    /** Parses the statement, and fills the map with the lock clause of each block that had one. */
    public @Nullable Statement parse(Map<Object, LockRequest> locks) throws SQLException {
        List<LockRequest> numbered = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            LockRequest request = requests.get(tokens.get(i));
            if (request != null) {
                tokens.insert(i + 1, Token.verbatim("/*+ " + HINT + numbered.size() + " */"));
                numbered.add(request);
            }
        }
        Statement tree = Parser.tryParse(tokens);
        if (tree == null && mentions.quoteKnownNames()) {
            tree = Parser.tryParse(tokens);
        }
        for (Statement block : Trees.find(tree, Statement.class)) {
            OracleHint hint = takeHint(block);
            if (hint != null) {
                locks.put(
                        block,
                        numbered.get(Integer.parseInt(hint.getValue().trim().substring(HINT.length()))));
            }
        }
        // A clause that found no block must never be dropped in silence.
        return locks.size() == requests.size() ? tree : null;
    }

    private static @Nullable OracleHint takeHint(Statement block) {
        OracleHint hint = null;
        if (block instanceof PlainSelect) {
            hint = ((PlainSelect) block).getOracleHint();
            ((PlainSelect) block).setOracleHint(null);
        } else if (block instanceof Update) {
            hint = ((Update) block).getOracleHint();
            ((Update) block).setOracleHint(null);
        } else if (block instanceof Delete) {
            hint = ((Delete) block).getOracleHint();
            ((Delete) block).setOracleHint(null);
        }
        return hint;
    }
}
