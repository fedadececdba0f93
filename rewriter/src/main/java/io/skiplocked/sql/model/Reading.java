package io.skiplocked.sql.model;

/** Whose SQL a text was taken for, which decides what its values mean. */
public final class Reading {
    public final Source source;
    /** Whether no option set the source. */
    public final boolean guessed;

    public Reading(Source source, boolean guessed) {
        this.source = source;
        this.guessed = guessed;
    }

    /** Whether the text showed that the application is not, or not only, an Oracle one. */
    public boolean contradictsGuess() {
        return guessed && source != Source.ORACLE;
    }
}
