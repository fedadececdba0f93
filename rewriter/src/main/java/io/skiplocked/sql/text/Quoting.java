package io.skiplocked.sql.text;

/** How a dialect quotes strings and names, and which comments it has. */
public final class Quoting {
    public static final Quoting STANDARD = new Quoting(false, false, false, false, false);
    public static final Quoting BRACKETS = new Quoting(false, false, false, true, false);
    public static final Quoting POSTGRES = new Quoting(false, false, false, false, true);

    final boolean backslashEscapes;
    final boolean doubleQuotedStrings;
    final boolean mySqlComments;
    final boolean bracketedNames;
    final boolean dollarStrings;

    private Quoting(
            boolean backslashEscapes,
            boolean doubleQuotedStrings,
            boolean mySqlComments,
            boolean bracketedNames,
            boolean dollarStrings) {
        this.backslashEscapes = backslashEscapes;
        this.doubleQuotedStrings = doubleQuotedStrings;
        this.mySqlComments = mySqlComments;
        this.bracketedNames = bracketedNames;
        this.dollarStrings = dollarStrings;
    }

    public static Quoting mySql(boolean backslashEscapes, boolean doubleQuotedStrings) {
        return new Quoting(backslashEscapes, doubleQuotedStrings, true, false, false);
    }

    boolean nestedComments() {
        return bracketedNames || dollarStrings;
    }
}
