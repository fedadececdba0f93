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
        TRANSACTION_ISOLATION,
        SESSION_ISOLATION,
        /** SQL Server's XACT_ABORT: with a value of 1, any error rolls the transaction back. */
        ABORT_ON_ERROR,
        /** In milliseconds; {@link #FOREVER}, or {@link #RESET} for the option's value. */
        STREAM_TIMEOUT
    }

    public static final long FOREVER = -1;
    public static final long RESET = -2;

    public final Kind kind;
    /** A savepoint's name. */
    public final String name;
    /** An isolation level, or what the kind says. */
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
