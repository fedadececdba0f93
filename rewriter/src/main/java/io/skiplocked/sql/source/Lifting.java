package io.skiplocked.sql.source;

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

    private static final String HINT = "block";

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
        if (requests.put(tokens.get(blockOf(from)), request) != null) {
            throw Refusal.inClaim("two lock clauses", "Name every table in one clause");
        }
        replace(from, to, "");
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
