package io.skiplocked.sql.text;

import io.skiplocked.sql.text.Token.Kind;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Splits SQL text into tokens, in one pass. */
public final class Lexer {
    /** The most tokens that one text may have. */
    public static final int MAX_TOKENS = 500_000;

    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final String[] ASCII =
            IntStream.range(0, 128).mapToObj(Character::toString).toArray(String[]::new);

    private final String sql;
    private final Quoting quoting;
    private final boolean neutral;
    private final List<Token> tokens = new ArrayList<>(32);
    private int at;
    private int start;
    private boolean spaced;
    private int markers;

    private Lexer(String sql, Quoting quoting, boolean neutral) {
        this.sql = sql;
        this.quoting = quoting;
        this.neutral = neutral;
    }

    /** Scans an application's text, numbering its markers from 1. */
    public static Tokens scan(String sql, Quoting quoting) throws SQLException {
        Tokens tokens = new Lexer(sql, quoting, false).run();
        if (tokens.size() > MAX_TOKENS) {
            throw new SQLSyntaxErrorException(
                    "The statement has more than " + MAX_TOKENS + " tokens. Split it, or send it as a batch.", "42000");
        }
        return tokens;
    }

    /** Scans {@link Neutral} SQL. A marker without a number has an empty value. */
    public static Tokens scanNeutral(String sql) {
        return new Lexer(sql, Quoting.STANDARD, true).run();
    }

    private Tokens run() {
        while (at < sql.length() && (neutral || tokens.size() <= MAX_TOKENS)) {
            start = at;
            if (skipGap()) {
                spaced = true;
            } else {
                readToken();
            }
        }
        return new Tokens(tokens);
    }

    private boolean skipGap() {
        char c = sql.charAt(at);
        if (c <= ' ' || c == BYTE_ORDER_MARK || (c > 127 && Character.isSpaceChar(c))) {
            at++;
        } else if (startsLineComment(c)) {
            while (at < sql.length() && peek(0) != '\n' && (peek(0) != '\r' || quoting.mySqlComments)) {
                at++;
            }
        } else if (c == '/' && peek(1) == '*' && !neutral) {
            skipBlockComment();
        }
        return at > start;
    }

    private boolean startsLineComment(char c) {
        if (quoting.mySqlComments) {
            return c == '#' || (c == '-' && peek(1) == '-' && peek(2) <= ' ');
        }
        return c == '-' && peek(1) == '-' && !neutral;
    }

    private void skipBlockComment() {
        int depth = 1;
        at += 2;
        while (depth > 0) {
            if (at >= sql.length()) {
                broken();
                return;
            }
            boolean closes = sql.startsWith("*/", at);
            if (closes || (quoting.nestedComments() && sql.startsWith("/*", at))) {
                depth += closes ? -1 : 1;
                at++;
            }
            at++;
        }
    }

    private void readToken() {
        char c = sql.charAt(at);
        if (Character.isLetter(c) || c == '_' || c > 127) {
            readWord();
        } else if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
            readNumber();
        } else if (c == '\'' || (c == '"' && quoting.doubleQuotedStrings)) {
            readQuoted(Kind.STRING, c, quoting.backslashEscapes);
        } else if (c == '"' || c == '`') {
            readQuoted(Kind.NAME, c, false);
        } else if (c == '[' && quoting.bracketedNames) {
            readQuoted(Kind.NAME, ']', false);
        } else if (!readMarker(c) && !readDollarString(c)) {
            readSymbol(c);
        }
    }

    private void readSymbol(char c) {
        at += (c == '|' || c == ':' || c == '?') && peek(1) == c ? 2 : 1;
        String symbol = at - start == 1 ? ASCII[c] : sql.substring(start, at);
        add(Kind.SYMBOL, symbol, symbol);
    }

    private void readWord() {
        while (isWordPart(peek(0))) {
            at++;
        }
        String text = sql.substring(start, at);
        String word = text.toUpperCase(Locale.ROOT);
        if (peek(0) == '\'' && !neutral) {
            if (word.equals("Q") || word.equals("NQ")) {
                readAlternativeQuote();
                return;
            }
            if (word.equals("N") || word.equals("E")) {
                readQuoted(Kind.STRING, '\'', quoting.backslashEscapes || word.equals("E"));
                return;
            }
        }
        add(Kind.WORD, text, word);
    }

    private void readNumber() {
        while (isWordPart(peek(0)) || peek(0) == '.' || isExponentSign()) {
            at++;
        }
        String text = sql.substring(start, at);
        add(Kind.NUMBER, text, text);
    }

    private boolean isExponentSign() {
        return (peek(0) == '-' || peek(0) == '+') && (peek(-1) == 'e' || peek(-1) == 'E') && isDigit(peek(1));
    }

    /** Reads {@code ?}, and Oracle's {@code :1}, which also binds by position. */
    private boolean readMarker(char c) {
        boolean oracleStyle =
                c == ':' && isDigit(peek(1)) && !neutral && !quoting.dollarStrings && (spaced || !isDigit(peek(-1)));
        if (!oracleStyle && (c != '?' || peek(1) == '?')) {
            return false;
        }
        at++;
        while (isDigit(peek(0))) {
            at++;
        }
        add(
                Kind.MARKER,
                sql.substring(start, at),
                neutral ? sql.substring(start + 1, at) : Integer.toString(++markers));
        return true;
    }

    private void readQuoted(Kind kind, char closer, boolean backslashes) {
        StringBuilder value = new StringBuilder();
        for (at++; at < sql.length(); at++) {
            char c = sql.charAt(at);
            if (c == '\\' && backslashes) {
                at++;
                value.append(unescape(peek(0)));
            } else if (c != closer) {
                value.append(c);
            } else if (peek(1) == closer) {
                value.append(sql.charAt(at++));
            } else {
                at++;
                add(kind, sql.substring(start, at), neutral ? Neutral.decode(value.toString()) : value.toString());
                return;
            }
        }
        broken();
    }

    private String unescape(char c) {
        if (quoting.mySqlComments && (c == '%' || c == '_')) {
            return "\\" + c;
        }
        int control = "0bnrtZ".indexOf(c);
        return String.valueOf(control < 0 ? c : "\0\b\n\r\t\032".charAt(control));
    }

    /** Reads Oracle's {@code q'[...]'}. */
    private void readAlternativeQuote() {
        char opener = peek(1);
        int pair = "([{<".indexOf(opener);
        readUntil(at + 2, (pair < 0 ? opener : ")]}>".charAt(pair)) + "'");
    }

    private boolean readDollarString(char c) {
        if (c != '$' || neutral || quoting.mySqlComments || quoting.bracketedNames) {
            return false;
        }
        int length = 1;
        while (peek(length) != '$' && isWordPart(peek(length))) {
            length++;
        }
        if (peek(length) != '$') {
            return false;
        }
        readUntil(at + length + 1, sql.substring(at, at + length + 1));
        return true;
    }

    private void readUntil(int from, String closer) {
        int end = sql.indexOf(closer, from);
        if (end < 0) {
            broken();
        } else {
            at = end + closer.length();
            add(Kind.STRING, sql.substring(start, at), sql.substring(from, end));
        }
    }

    private void broken() {
        at = sql.length();
        add(Kind.BROKEN, sql.substring(start), "");
    }

    private void add(Kind kind, String text, String value) {
        tokens.add(new Token(kind, text, value, start, spaced));
        spaced = false;
    }

    private char peek(int ahead) {
        int index = at + ahead;
        return index >= 0 && index < sql.length() ? sql.charAt(index) : '\0';
    }

    private boolean isWordPart(char c) {
        if (c > 127) {
            return c != BYTE_ORDER_MARK && !Character.isSpaceChar(c);
        }
        return Character.isLetterOrDigit(c) || c == '_' || c == '$' || (c == '#' && !quoting.mySqlComments);
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
