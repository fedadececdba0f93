package io.skiplocked.sql.target;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Quoting;
import java.util.List;
import java.util.Locale;

/** PostgreSQL. */
public final class PostgresTarget extends Target {
    private static final String NOW = "CAST(statement_timestamp() AS timestamp)";

    public PostgresTarget() {
        super(
                "PostgreSQL",
                RowLocks.SKIP_LOCKED,
                Feature.LIMIT,
                Feature.INSERT_RETURNING,
                Feature.FETCH_FIRST,
                Feature.SHARE_LOCKS,
                Feature.LOCK_OF_TABLES,
                Feature.LOCKS_AFTER_SORTING,
                Feature.MOVING_ROW_IDS,
                Feature.TRANSACTIONAL_DDL,
                Feature.NULLS_CLAUSE,
                Feature.NULLS_HIGH,
                Feature.COMMON_TABLES,
                Feature.WINDOW_FUNCTIONS,
                Feature.EXCEPT,
                Feature.INTERVALS,
                Feature.INTERVAL_ARITHMETIC,
                Feature.LIKE_BACKSLASH,
                Feature.UNTYPED_MARKERS);
        types.put(ColumnType.NUMBER, "NUMERIC");
        types.put(ColumnType.CLOB, "TEXT");
        types.put(ColumnType.VARBINARY, "BYTEA");
        types.put(ColumnType.BLOB, "BYTEA");
        // LOCALTIMESTAMP stands still for the whole transaction.
        operations.put(Operation.NOW, NOW);
        operations.put(Operation.UTC_NOW, "(statement_timestamp() AT TIME ZONE 'UTC')");
        operations.put(Operation.ADD_SECONDS, "({0} + CAST({1} AS double precision) * INTERVAL '1 second')");
        operations.put(Operation.NOW_SECONDS, "date_trunc('second', " + NOW + ")");
        operations.put(Operation.DEFAULT_NOW, "statement_timestamp()");
        operations.put(Operation.DEFAULT_NOW_SECONDS, "date_trunc('second', statement_timestamp())");
        operations.put(Operation.DEFAULT_UTC_NOW, "(statement_timestamp() AT TIME ZONE 'UTC')");
        operations.put(
                Operation.SECONDS_BETWEEN,
                "CAST(EXTRACT(EPOCH FROM CAST({0} AS timestamp) - CAST({1} AS timestamp)) AS numeric)");
        operations.put(Operation.TO_UTC, "(CAST({0} AS timestamptz) AT TIME ZONE 'UTC')");
        operations.put(Operation.DIVIDE, "(CAST({0} AS numeric) / {1})");
        operations.put(Operation.WHOLE, "TRUNC(CAST({0} AS numeric))");
        operations.put(Operation.TRUNCATE, "TRUNC(CAST({0} AS numeric), CAST({1} AS integer))");
        operations.put(Operation.ROUND, "ROUND(CAST({0} AS numeric), CAST({1} AS integer))");
        operations.put(Operation.AS_NUMBER, "CAST({0} AS numeric)");
        operations.put(Operation.AS_TEXT, "CAST({0} AS text)");
        operations.put(Operation.SUBSTRING, "SUBSTR({0}, CAST({1} AS integer), CAST({2} AS integer))");
        operations.put(Operation.CHARACTER, "CHR(CAST({0} AS integer))");
        operations.put(Operation.PAD_START, "LPAD({0}, CAST({1} AS integer), {2})");
        operations.put(Operation.PAD_END, "RPAD({0}, CAST({1} AS integer), {2})");
        operations.put(Operation.HEX, "UPPER(encode({0}, 'hex'))");
        operations.put(Operation.UNHEX, "decode({0}, 'hex')");
        operations.put(Operation.RANDOM, "random()");
        operations.put(Operation.UUID_TEXT, "UPPER(CAST(gen_random_uuid() AS text))");
        operations.put(Operation.UUID_BYTES, "uuid_send(gen_random_uuid())");
        operations.put(Operation.NEXT_VALUE, "nextval({1})");
        operations.put(Operation.CURRENT_VALUE, "currval({1})");
    }

    @Override
    public String truncate(DatePart part) {
        return "date_trunc('" + part + "', CAST({0} AS timestamp))";
    }

    @Override
    public String format(MaskPart part) {
        return "to_char({0}, '" + (part == MaskPart.FF6 ? "US" : part) + "')";
    }

    @Override
    public Quoting quoting() {
        return Quoting.POSTGRES;
    }

    @Override
    public String fold(String identifier) {
        return identifier.toLowerCase(Locale.ROOT);
    }

    @Override
    public KeyPart keyPart(ColumnInfo column, String reference) {
        if (column.type == ValueType.INTEGER || column.type == ValueType.BINARY) {
            return KeyPart.plain(reference);
        }
        // The driver has already quoted a type that lies outside the search path.
        return asText(reference, Neutral.isQuoted(column.typeName) ? column.typeName : Neutral.name(column.typeName));
    }

    /** A ctid repeats across the partitions of a table. */
    @Override
    List<KeyPart> rowId(TableInfo table, String alias) {
        return List.of(asText(alias + ".tableoid", "oid"), asText(alias + ".ctid", "tid"));
    }

    @Override
    public String lockClause(Locking.Strength strength) {
        switch (strength) {
            case NONE:
            case SHARE:
                return " FOR SHARE";
            case NO_KEY:
                return " FOR NO KEY UPDATE";
            default:
                return " FOR UPDATE";
        }
    }

    private static KeyPart asText(String reference, String type) {
        return new KeyPart(reference, "CAST(" + reference + " AS text)", "CAST({0} AS " + type + ")");
    }
}
