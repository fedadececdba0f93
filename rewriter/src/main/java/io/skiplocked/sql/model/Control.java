package io.skiplocked.sql.model;

import java.util.List;
import java.util.Locale;

/** Text that does what a JDBC call would. The driver makes that call, so its records stay true. */
public final class Control implements Step {
    /** The call. */
    public enum Kind {
        BEGIN,
        /** SQL Server's BEGIN, which nests. */
        BEGIN_NESTED,
        /** SQLite's BEGIN IMMEDIATE. */
        BEGIN_WRITING,
        COMMIT,
        ROLLBACK,
        SAVEPOINT,
        ROLLBACK_TO,
        RELEASE,
        AUTOCOMMIT_ON,
        AUTOCOMMIT_OFF,
        /** Notes the isolation level of this transaction alone; the text itself is sent too. */
        TRANSACTION_ISOLATION
    }

    public final Kind kind;
    /** A savepoint's name. */
    public final String name;
    /** An isolation level. */
    public final long value;

    public Control(Kind kind, String name, long value) {
        this.kind = kind;
        this.name = name;
        this.value = value;
    }

    public static Control of(Kind kind) {
        return new Control(kind, "", 0);
    }

    @Override
    public List<String> describe() {
        return List.of("-- " + kind.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }
}
