package io.skiplocked.sql.target;

import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.TableInfo;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SQLite. */
public final class SqliteTarget extends Target {
    private static final String NOW = "strftime('%Y-%m-%d %H:%M:%f', 'now', 'localtime')";
    private static final String NOW_SECONDS = "strftime('%Y-%m-%d %H:%M:%S.000', 'now', 'localtime')";

    /** Every translated time is text of this form, which the real driver reads and which sorts in order. */
    private static final String FORM = "'%Y-%m-%d %H:%M:%f'";

    private static final Map<MaskPart, String> FORMATS = Map.of(
            MaskPart.YYYY,
            "%Y",
            MaskPart.MM,
            "%m",
            MaskPart.DD,
            "%d",
            MaskPart.DDD,
            "%j",
            MaskPart.HH24,
            "%H",
            MaskPart.HH12,
            "%I",
            MaskPart.MI,
            "%M",
            MaskPart.SS,
            "%S",
            MaskPart.AM,
            "%p");

    private final int minorVersion;

    /** The version reads 46 for 3.46. An older SQLite gives NULL for a modifier that it does not know. */
    public SqliteTarget(int minorVersion) {
        super(
                "SQLite",
                RowLocks.NONE,
                Feature.LIMIT,
                Feature.INSERT_RETURNING,
                Feature.TRANSACTIONAL_DDL,
                Feature.NULLS_CLAUSE,
                Feature.NULLS_LOW,
                Feature.COMMON_TABLES,
                Feature.WINDOW_FUNCTIONS,
                Feature.EXCEPT,
                Feature.CHEAP_SCANS,
                Feature.UNTYPED_TIMES);
        this.minorVersion = minorVersion;
        types.put(ColumnType.NUMBER, "NUMERIC");
        types.put(ColumnType.VARBINARY, "BLOB");
        types.put(ColumnType.TIMESTAMP, "TIMESTAMP");
        types.put(ColumnType.TIMESTAMP_WITH_ZONE, "TIMESTAMP");
        operations.put(Operation.NOW, NOW);
        operations.put(Operation.NOW_SECONDS, NOW_SECONDS);
        operations.put(Operation.DEFAULT_NOW, "(" + NOW + ")");
        operations.put(Operation.DEFAULT_NOW_SECONDS, "(" + NOW_SECONDS + ")");
        operations.put(Operation.UTC_NOW, "strftime(" + FORM + ", 'now')");
        operations.put(Operation.DEFAULT_UTC_NOW, "(strftime(" + FORM + ", 'now'))");
        // The real driver binds a time as milliseconds since 1970, unless it is told otherwise.
        operations.put(
                Operation.AS_TIME,
                "CASE typeof({0}) WHEN 'integer' THEN strftime(" + FORM + ", {0} / 1000.0, 'unixepoch', 'localtime')"
                        + " ELSE strftime(" + FORM + ", {0}) END");
        operations.put(Operation.ADD_SECONDS, "strftime(" + FORM + ", {0}, {1} || ' seconds')");
        operations.put(
                Operation.ADD_MONTHS,
                minorVersion < 46 ? null : "strftime(" + FORM + ", {0}, {1} || ' months', 'floor')");
        operations.put(
                Operation.SECONDS_BETWEEN,
                minorVersion < 42 ? null : "ROUND(unixepoch({0}, 'subsec') - unixepoch({1}, 'subsec'), 3)");
        operations.put(Operation.TO_UTC, "strftime(" + FORM + ", {0}, 'utc')");
        operations.put(Operation.EXTRACT, null);
        operations.put(Operation.DIVIDE, "(CAST({0} AS REAL) / {1})");
        operations.put(Operation.WHOLE, "CAST({0} AS INTEGER)");
        operations.put(Operation.TRUNCATE, "(CAST(ROUND({0} * POWER(10, {1}), 6) AS INTEGER) / POWER(10, {1}))");
        operations.put(Operation.AS_DECIMAL_TEXT, "CAST(CAST({0} AS REAL) AS TEXT)");
        operations.put(Operation.TRIM_START, "LTRIM({1}, {0})");
        operations.put(Operation.TRIM_END, "RTRIM({1}, {0})");
        operations.put(Operation.TRIM_BOTH, "TRIM({1}, {0})");
        operations.put(Operation.LENGTH, "LENGTH({0})");
        operations.put(Operation.SUBSTRING, "SUBSTR({0}, {1}, {2})");
        operations.put(Operation.POSITION, "INSTR({0}, {1})");
        operations.put(Operation.PAD_START, null);
        operations.put(Operation.PAD_END, null);
        operations.put(Operation.HEX, "NULLIF(HEX({0}), '')");
        operations.put(Operation.UNHEX, "UNHEX({0})");
        operations.put(Operation.RANDOM, "(random() / 18446744073709551616.0 + 0.5)");
        operations.put(
                Operation.UUID_TEXT,
                "(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2)) || '-'"
                        + " || hex(randomblob(2)) || '-' || hex(randomblob(6)))");
        operations.put(Operation.UUID_BYTES, "randomblob(16)");
    }

    @Override
    public String truncate(DatePart part) {
        Map<DatePart, String> kept = Map.of(
                DatePart.SECOND,
                "%m-%d %H:%M:%S",
                DatePart.MINUTE,
                "%m-%d %H:%M:00",
                DatePart.HOUR,
                "%m-%d %H:00:00",
                DatePart.MONTH,
                "%m-01 00:00:00",
                DatePart.YEAR,
                "01-01 00:00:00");
        return "strftime('%Y-" + kept.getOrDefault(part, "%m-%d 00:00:00") + ".000', {0}"
                + (part == DatePart.WEEK ? ", '-6 days', 'weekday 1')" : ")");
    }

    @Override
    public @Nullable String format(MaskPart part) {
        if (part == MaskPart.FF6) {
            return "SUBSTR(strftime('%f', {0}) || '000', 4, 6)";
        }
        boolean tooNew = minorVersion < 44 && (part == MaskPart.HH12 || part == MaskPart.AM);
        return FORMATS.containsKey(part) && !tooNew ? "strftime('" + FORMATS.get(part) + "', {0})" : null;
    }

    /** A column that is an INTEGER PRIMARY KEY counts by itself. */
    @Override
    public @Nullable String identity(String start, String step) {
        return start.equals("1") && step.equals("1") ? "" : null;
    }

    @Override
    public String fold(String identifier) {
        return identifier;
    }

    /** SQLite reads an unknown name in double quotes as a string, but never one in backticks. */
    @Override
    public String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    @Override
    public KeyPart keyPart(ColumnInfo column, String reference) {
        return KeyPart.plain(reference);
    }

    @Override
    List<KeyPart> rowId(TableInfo table, String alias) {
        return List.of(KeyPart.plain(alias + "._rowid_"));
    }
}
