package io.skiplocked.sql.target;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Effect;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Quoting;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells standard SQL. A subclass says only how its database differs. */
public class Target {
    /** How a target tries a row's lock. */
    public enum RowLocks {
        SKIP_LOCKED,
        /** By waiting for it under a timer of milliseconds. */
        TIMED,
        NONE
    }

    /** What a target may or may not do. */
    public enum Feature {
        LIMIT,
        FETCH_FIRST,
        SHARE_LOCKS,
        LOCK_OF_TABLES,
        /** InnoDB's habits: a locking read locks whatever it passes, and savepoints free nothing. */
        INNODB,
        /** A locking read sorts first, and locks only the rows within its limit. */
        LOCKS_AFTER_SORTING,
        /** A row's id changes when the row does. */
        MOVING_ROW_IDS,
        INVISIBLE_COLUMNS,
        NULLS_CLAUSE,
        COMMON_TABLES,
        WINDOW_FUNCTIONS,
        EXCEPT,
        DUAL,
        /** Where nulls sort unless a statement says. A target with neither is always told. */
        NULLS_LOW,
        NULLS_HIGH,
        /** It reads standard interval literals; the second also computes with them as PostgreSQL does. */
        INTERVALS,
        INTERVAL_ARITHMETIC,
        /** It keeps times as whatever text or number it was given. */
        UNTYPED_TIMES,
        /** It gives a marker no type unless the statement around it does. */
        UNTYPED_MARKERS,
        /** It cannot number rows in the order in which it reads them, except in a user variable. */
        COUNTS_IN_VARIABLES,
        /** In LIKE, a backslash escapes unless the statement names another character. */
        LIKE_BACKSLASH,
        INSERT_RETURNING,
        /** It can select from the rows that an INSERT makes. */
        FINAL_TABLE,
        TRANSACTIONAL_DDL,
        /** It works out a GET_LOCK of constants in a WHERE clause once, and before it reads any row. */
        CONSTANT_NAMED_LOCKS,
        /** It soon drops the index entries of finished rows, so a short scan costs less than the wait to share one. */
        CHEAP_SCANS,
        /** A locking read keeps no lock on an index entry that fails a pushed condition, or awaits its purge. */
        INDEX_WALKS,
        CASE_SENSITIVE_TABLES
    }

    public final String name;
    public final RowLocks rowLocks;
    final Set<Feature> features = EnumSet.noneOf(Feature.class);
    final Map<Operation, String> operations = new EnumMap<>(Operation.class);
    final Map<ColumnType, String> types = new EnumMap<>(ColumnType.class);

    Target(String name, RowLocks rowLocks, Feature... features) {
        this.name = name;
        this.rowLocks = rowLocks;
        Collections.addAll(this.features, features);
    }

    /** A database that has no class of its own. */
    public static Target standard(String name, boolean transactionalDdl) {
        Target target = new Target(
                name,
                RowLocks.NONE,
                Feature.FETCH_FIRST,
                Feature.NULLS_CLAUSE,
                Feature.COMMON_TABLES,
                Feature.EXCEPT,
                Feature.INTERVALS);
        target.operations.put(Operation.NEXT_VALUE, "NEXT VALUE FOR {0}");
        target.operations.put(Operation.CURRENT_VALUE, "CURRENT VALUE FOR {0}");
        if (transactionalDdl) {
            target.features.add(Feature.TRANSACTIONAL_DDL);
        }
        return target;
    }

    public final boolean has(Feature feature) {
        return features.contains(feature);
    }

    public Quoting quoting() {
        return Quoting.STANDARD;
    }

    public String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public String literal(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    /** The spelling under which the target stores a name that was typed without quotes. */
    public String fold(String identifier) {
        return identifier.toUpperCase(Locale.ROOT);
    }

    /** The template for an operation, or null if the target has no faithful one. */
    public final @Nullable String template(Operation operation) {
        return operations.getOrDefault(operation, operation.standard);
    }

    /** The template that cuts the time {0} to a whole unit. */
    public String truncate(DatePart part) {
        return "TRUNC({0}, '"
                + List.of("SS", "MI", "HH", "DD", "IW", "MM", "YYYY")
                        .get(List.of(DatePart.values()).indexOf(part)) + "')";
    }

    /** The template that prints one element of the time {0}, in upper-case English. */
    public @Nullable String format(MaskPart part) {
        return part == MaskPart.FF6 ? null : "UPPER(TO_CHAR({0}, '" + part + "'))";
    }

    /** The template that joins so many texts, and gives null if any is. */
    public String concat(int texts) {
        return IntStream.range(0, texts).mapToObj(i -> "{" + i + "}").collect(joining(" || ", "(", ")"));
    }

    /** The type that CAST takes for a column type. */
    public String castType(ColumnType type, String size) {
        return type(type, size, false);
    }

    /** What makes a column count out its own values, as SQL Server's IDENTITY does. Null if nothing can. */
    public @Nullable String identity(String start, String step) {
        return "GENERATED BY DEFAULT AS IDENTITY (START WITH " + start + " INCREMENT BY " + step + ")";
    }

    /** A column's type. With {@code exact}, its texts compare by case and by trailing blanks too. */
    public String type(ColumnType type, String size, boolean exact) {
        return types.getOrDefault(type, type.standard).replace("{0}", size);
    }

    /** What follows the columns of a table that the driver creates for itself. */
    public String tableOptions() {
        return "";
    }

    /** The clause that keeps {@code count} rows after skipping {@code offset}. */
    public final String limit(String count, @Nullable String offset) {
        if (has(Feature.LIMIT)) {
            return " LIMIT " + count + (offset == null ? "" : " OFFSET " + offset);
        }
        return (offset == null ? "" : " OFFSET " + offset + " ROWS") + " FETCH FIRST " + count + " ROWS ONLY";
    }

    /** Whether running this statement commits the open transaction. */
    public boolean commits(Tokens statement, Effect effect) {
        return effect == Effect.SCHEMA && !has(Feature.TRANSACTIONAL_DDL);
    }

    /** What identifies a row: its key, else its row id, else its values. Empty if nothing does. */
    public final List<KeyPart> key(TableInfo table, String alias) {
        IndexInfo key = table.key();
        if (key == null) {
            return rowId(table, alias);
        }
        return key.columns.stream()
                .map(column -> keyPart(column, alias + "." + Neutral.name(column.name)))
                .collect(toList());
    }

    public KeyPart keyPart(ColumnInfo column, String reference) {
        if (column.type == ValueType.TIME || column.type == ValueType.UNKNOWN) {
            return new KeyPart(
                    reference,
                    "CAST(" + reference + " AS VARCHAR(255))",
                    "CAST(CAST({0} AS VARCHAR(255)) AS " + column.typeName + ")");
        }
        return KeyPart.plain(reference);
    }

    List<KeyPart> rowId(TableInfo table, String alias) {
        return List.of();
    }

    /** The table as a statement that locks rows by key must name it. */
    public String byKey(ClaimedTable table) {
        return table.from();
    }

    /** The clause that locks the rows read, and waits for them. */
    public String lockClause(Locking.Strength strength) {
        return " FOR UPDATE";
    }

    /** The clause that tries the locks of the rows read. Where it cannot skip, it needs {@link #timed}. */
    public final String tryLockClause(Locking.Strength strength) {
        return lockClause(strength) + (rowLocks == RowLocks.SKIP_LOCKED ? " SKIP LOCKED" : "");
    }

    /** The statement under a timer, where {@link #rowLocks} is {@code TIMED}; null if none applies. */
    public @Nullable Sql timed(Sql statement, int millis) {
        return null;
    }

    /** Writes neutral SQL in the target's own quoting. Markers past the slots take arguments. */
    public final Sql spell(String neutralSql, List<Slot> slots) {
        StringBuilder text = new StringBuilder(neutralSql.length());
        List<Slot> used = new ArrayList<>();
        for (Token token : Lexer.scanNeutral(neutralSql)) {
            if (token.spaced && text.length() > 0) {
                text.append(' ');
            }
            if (token.kind == Token.Kind.MARKER) {
                int index = Integer.parseInt(token.value) - 1;
                used.add(index < slots.size() ? slots.get(index) : Slot.ofArgument(index - slots.size()));
            } else if (token.is("-") && text.length() > 0 && text.charAt(text.length() - 1) == '-') {
                text.append(' '); // Two minus signs together would start a comment.
            }
            text.append(spell(token));
        }
        return new Sql(text.toString(), used);
    }

    public final String spell(Token token) {
        switch (token.kind) {
            case STRING:
                return literal(token.value);
            case NAME:
                return quote(token.value);
            case MARKER:
                return "?";
            default:
                return token.text;
        }
    }
}
