package io.skiplocked.sql.target;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Effect;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.text.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** H2. */
public final class H2Target extends Target {
    /** LOCALTIMESTAMP stands still for the whole transaction. */
    private static final String CLOCK =
            "(SELECT EXECUTING_STATEMENT_START FROM INFORMATION_SCHEMA.SESSIONS WHERE SESSION_ID = SESSION_ID())";

    private static final String NOW = "CAST(" + CLOCK + " AS TIMESTAMP(6))";

    private static final Set<String> HARMLESS_SETTINGS = Set.of(
            "@", "SCHEMA", "SCHEMA_SEARCH_PATH", "LOCK_TIMEOUT", "QUERY_TIMEOUT", "TIME", "CATALOG", "NON_KEYWORDS");

    public H2Target() {
        super(
                "H2",
                RowLocks.SKIP_LOCKED,
                Feature.FETCH_FIRST,
                Feature.FINAL_TABLE,
                Feature.INVISIBLE_COLUMNS,
                Feature.NULLS_CLAUSE,
                Feature.NULLS_LOW,
                Feature.COMMON_TABLES,
                Feature.WINDOW_FUNCTIONS,
                Feature.EXCEPT,
                Feature.INTERVALS,
                Feature.LIKE_BACKSLASH);
        operations.put(
                Operation.UTC_NOW,
                "DATEADD(MICROSECOND, CAST(EXTRACT(EPOCH FROM " + CLOCK
                        + ") * 1000000 AS BIGINT), TIMESTAMP '1970-01-01 00:00:00')");
        operations.put(
                Operation.ADD_SECONDS,
                "DATEADD(MICROSECOND, CAST(CAST({1} AS DECFLOAT) * 1000000 AS BIGINT), CAST({0} AS TIMESTAMP(6)))");
        types.put(ColumnType.NUMBER, "DECFLOAT");
        operations.put(Operation.NOW, NOW);
        operations.put(Operation.NOW_SECONDS, "DATE_TRUNC(SECOND, " + NOW + ")");
        operations.put(Operation.DEFAULT_NOW_SECONDS, "DATE_TRUNC(SECOND, LOCALTIMESTAMP)");
        operations.put(
                Operation.DEFAULT_UTC_NOW,
                "(DATEADD(SECOND, -EXTRACT(TIMEZONE_HOUR FROM CURRENT_TIMESTAMP) * 3600"
                        + " - EXTRACT(TIMEZONE_MINUTE FROM CURRENT_TIMESTAMP) * 60, LOCALTIMESTAMP))");
        operations.put(Operation.ADD_MONTHS, "DATEADD(MONTH, {1}, {0})");
        operations.put(Operation.SECONDS_BETWEEN, "(DATEDIFF(MICROSECOND, {1}, {0}) * 0.000001)");
        operations.put(Operation.AS_TEXT, "CAST({0} AS VARCHAR)");

        operations.put(Operation.UNHEX, null);
        operations.put(Operation.UUID_TEXT, "UPPER(CAST(RANDOM_UUID() AS VARCHAR))");
        operations.put(Operation.UUID_BYTES, "CAST(RANDOM_UUID() AS BINARY(16))");
        operations.put(Operation.NEXT_VALUE, "NEXT VALUE FOR {0}");
        operations.put(Operation.CURRENT_VALUE, "CURRENT VALUE FOR {0}");
    }

    @Override
    public String truncate(DatePart part) {
        return "DATE_TRUNC(" + (part == DatePart.WEEK ? "ISO_WEEK" : part) + ", CAST({0} AS TIMESTAMP(6)))";
    }

    @Override
    public String format(MaskPart part) {
        Map<MaskPart, String> named =
                Map.of(MaskPart.MON, "MMM", MaskPart.DY, "EEE", MaskPart.AM, "a", MaskPart.DDD, "DDD");
        return named.containsKey(part)
                ? "UPPER(FORMATDATETIME({0}, '" + named.get(part) + "', 'en'))"
                : "TO_CHAR({0}, '" + part + "')";
    }

    @Override
    public boolean commits(Tokens statement, Effect effect) {
        if (statement.at(0, "SET")) {
            return !statement.get(1).isAny(HARMLESS_SETTINGS);
        }
        return super.commits(statement, effect) && !statement.last().is("TRANSACTIONAL");
    }

    @Override
    public KeyPart keyPart(ColumnInfo column, String reference) {
        return column.type == ValueType.TIME
                ? new KeyPart(reference, "CAST(" + reference + " AS VARCHAR)", "{0}")
                : KeyPart.plain(reference);
    }

    @Override
    List<KeyPart> rowId(TableInfo table, String alias) {
        return List.of(KeyPart.plain(alias + "._ROWID_"));
    }
}
