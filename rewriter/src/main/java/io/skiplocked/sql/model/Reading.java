package io.skiplocked.sql.model;

import java.util.Locale;
import java.util.Set;

/** Whose SQL a text was taken for, which decides what its values and labels mean. */
public final class Reading {
    public final Source source;
    /** Whether no option set the source. */
    public final boolean guessed;
    /** Whether a literal {@code ''} was read as null. */
    public final boolean hasEmptyString;

    private final Set<String> quotedNames;

    public Reading(Source source, boolean guessed, boolean hasEmptyString, Set<String> quotedNames) {
        this.source = source;
        this.guessed = guessed;
        this.hasEmptyString = hasEmptyString;
        this.quotedNames = Set.copyOf(quotedNames);
    }

    /** Whether the text showed that the application is not, or not only, an Oracle one. */
    public boolean contradictsGuess() {
        return guessed && source != Source.ORACLE;
    }

    /** The label that the source would give a column. Oracle and SQL/MX fold unquoted names to upper case. */
    public String label(String targetLabel) {
        boolean folds = (source == Source.ORACLE || source == Source.SQLMX) && !quotedNames.contains(targetLabel);
        return folds ? targetLabel.toUpperCase(Locale.ROOT) : targetLabel;
    }
}
