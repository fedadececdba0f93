package io.skiplocked.sql.text;

import java.util.Set;

/** One word, quoted name, literal, marker or symbol. */
public final class Token {
    /** What a token is. A {@code BROKEN} token is a quote or comment that is never closed. */
    public enum Kind {
        WORD,
        NAME,
        STRING,
        NUMBER,
        MARKER,
        SYMBOL,
        BROKEN
    }

    static final Token NONE = new Token(Kind.SYMBOL, "", "", -1, false);

    public final Kind kind;
    /** As typed. */
    public final String text;
    /** A word in upper case, a name or string without its quotes and escapes, a marker's number. */
    public final String value;
    /** The offset in the scanned text. */
    public final int start;
    /** Whether white space or a comment comes before it. */
    public final boolean spaced;

    /** Of the value. Every text is searched for dozens of words that it does not have. */
    final int hash;

    Token(Kind kind, String text, String value, int start, boolean spaced) {
        this.hash = value.hashCode();
        this.kind = kind;
        this.text = text;
        this.value = value;
        this.start = start;
        this.spaced = spaced;
    }

    /** A stretch of neutral SQL that stands in the token list as one piece. */
    public static Token verbatim(String neutralSql) {
        return new Token(Kind.SYMBOL, neutralSql, neutralSql, -1, true);
    }

    /** Whether this is the given symbol or upper-case word. Quoted text never is. */
    public boolean is(String wordOrSymbol) {
        return hash == wordOrSymbol.hashCode()
                && (kind == Kind.WORD || kind == Kind.SYMBOL)
                && value.equals(wordOrSymbol);
    }

    public boolean isAny(Set<String> wordsOrSymbols) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && wordsOrSymbols.contains(value);
    }

    public boolean isIdentifier() {
        return kind == Kind.WORD || kind == Kind.NAME;
    }

    /** An identifier in the case typed, without quotes. */
    public String identifier() {
        return kind == Kind.WORD ? text : value;
    }

    public int end() {
        return start + text.length();
    }

    @Override
    public String toString() {
        switch (kind) {
            case STRING:
                return Neutral.literal(value);
            case NAME:
                return Neutral.name(value);
            case MARKER:
                return "?" + value;
            default:
                return text;
        }
    }
}
