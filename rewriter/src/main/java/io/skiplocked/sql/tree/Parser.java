package io.skiplocked.sql.tree;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/** Parses neutral SQL, always to its end. */
public final class Parser {
    /** The most tokens, and the deepest parentheses, of a statement that must be parsed. */
    public static final int MAX_TOKENS = 100_000;

    private static final int MAX_NESTING = 64;
    /** The parser's thorough mode takes time exponential in the nesting. */
    private static final int MAX_THOROUGH_NESTING = 8;

    private Parser() {}

    /** The statement's tree, or null if the parser cannot read all of it. */
    public static @Nullable Statement tryParse(Tokens tokens) throws SQLException {
        int nesting = tokens.deepestNesting();
        if (tokens.size() > MAX_TOKENS || nesting > MAX_NESTING) {
            throw Refusal.of(
                    "a statement that needs translating may have " + MAX_TOKENS + " tokens and " + MAX_NESTING
                            + " levels of parentheses, and this one has more",
                    "Split it");
        }
        String sql = tokens.toString();
        Statement statement = tryParse(sql, false);
        return statement != null || nesting > MAX_THOROUGH_NESTING ? statement : tryParse(sql, true);
    }

    private static @Nullable Statement tryParse(String sql, boolean thorough) {
        CCJSqlParser parser = CCJSqlParserUtil.newParser(sql).withAllowComplexParsing(thorough);
        try {
            Statement statement = parser.Statement();
            return parser.getNextToken().kind == CCJSqlParserConstants.EOF ? statement : null;
        } catch (ParseException | TokenMgrException | IllegalArgumentException e) {
            // Its message may quote the application's values, so it goes no further.
            return null;
        }
    }

    /** Parses a statement that the rewriter put together from parts of another. */
    public static Statement parse(String neutralSql) throws SQLException {
        Statement statement = tryParse(Lexer.scanNeutral(neutralSql));
        if (statement == null) {
            throw Refusal.untranslatable("this combination of clauses", "Simplify the statement");
        }
        return statement;
    }

    public static PlainSelect select(String neutralSql) throws SQLException {
        return (PlainSelect) parse(neutralSql);
    }

    public static Expression expression(String neutralSql) throws SQLException {
        return select("SELECT 1 FROM t WHERE " + neutralSql).getWhere();
    }

    /** A copy of an expression that no rule has spelled yet. */
    public static Expression copy(Expression expression) throws SQLException {
        return select("SELECT " + expression).getSelectItem(0).getExpression();
    }
}
