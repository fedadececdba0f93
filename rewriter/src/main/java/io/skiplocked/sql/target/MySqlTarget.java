package io.skiplocked.sql.target;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Effect;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Quoting;
import io.skiplocked.sql.text.Tokens;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB. */
public final class MySqlTarget extends Target {
    private static final Map<Feature, Integer> MYSQL_SINCE = Map.of(
            Feature.LOCK_OF_TABLES, 80001,
            Feature.INDEX_WALKS, 80400,
            Feature.INVISIBLE_COLUMNS, 80023,
            Feature.COMMON_TABLES, 80001,
            Feature.WINDOW_FUNCTIONS, 80002,
            Feature.EXCEPT, 80031);
    private static final Map<Feature, Integer> MARIADB_SINCE = Map.of(
            Feature.INVISIBLE_COLUMNS, 100303,
            Feature.INSERT_RETURNING, 100500,
            Feature.COMMON_TABLES, 100202,
            Feature.WINDOW_FUNCTIONS, 100202,
            Feature.EXCEPT, 100300);
    private static final Map<MaskPart, String> FORMATS = Map.ofEntries(
            Map.entry(MaskPart.YYYY, "%Y"),
            Map.entry(MaskPart.YY, "%y"),
            Map.entry(MaskPart.MM, "%m"),
            Map.entry(MaskPart.MON, "%b"),
            Map.entry(MaskPart.DD, "%d"),
            Map.entry(MaskPart.DDD, "%j"),
            Map.entry(MaskPart.DY, "%a"),
            Map.entry(MaskPart.HH24, "%H"),
            Map.entry(MaskPart.HH12, "%h"),
            Map.entry(MaskPart.MI, "%i"),
            Map.entry(MaskPart.SS, "%s"),
            Map.entry(MaskPart.AM, "%p"),
            Map.entry(MaskPart.FF6, "%f"));
    private static final Set<String> COMMITTING = Set.of(
            "ALTER",
            "ANALYZE",
            "CACHE",
            "CHANGE",
            "CHECK",
            "CREATE",
            "DROP",
            "FLUSH",
            "GRANT",
            "INSTALL",
            "LOCK",
            "OPTIMIZE",
            "RENAME",
            "REPAIR",
            "RESET",
            "REVOKE",
            "START",
            "STOP",
            "TRUNCATE",
            "UNINSTALL");

    private final boolean mariaDb;
    private final boolean backslashEscapes;
    private final Quoting quoting;
    private final String exactCollation;

    /** The version reads 50720 for 5.7.20. A cluster's nodes do not share MariaDB's sequences safely. */
    public MySqlTarget(boolean mariaDb, int version, String sqlMode, boolean clustered) {
        super(
                mariaDb ? "MariaDB" : "MySQL",
                version >= (mariaDb ? 100600 : 80001) ? RowLocks.SKIP_LOCKED : RowLocks.TIMED,
                Feature.LIMIT,
                Feature.SHARE_LOCKS,
                Feature.INNODB,
                Feature.CASE_SENSITIVE_TABLES,
                Feature.NULLS_LOW,
                Feature.DUAL,
                Feature.LIKE_BACKSLASH);
        this.mariaDb = mariaDb;
        this.backslashEscapes = !sqlMode.contains("NO_BACKSLASH_ESCAPES");
        this.quoting = Quoting.mySql(backslashEscapes, !sqlMode.contains("ANSI_QUOTES"));
        this.exactCollation = mariaDb ? "utf8mb4_nopad_bin" : version >= 80017 ? "utf8mb4_0900_bin" : "utf8mb4_bin";
        (mariaDb ? MARIADB_SINCE : MYSQL_SINCE)
                .forEach((feature, since) -> features.addAll(version >= since ? Set.of(feature) : Set.of()));
        if (!mariaDb && rowLocks == RowLocks.TIMED) {
            Collections.addAll(features, Feature.CONSTANT_NAMED_LOCKS, Feature.CHEAP_SCANS);
        }
        if (mariaDb || !has(Feature.WINDOW_FUNCTIONS)) {
            features.add(Feature.COUNTS_IN_VARIABLES);
        }
        types.put(ColumnType.FLOAT, "FLOAT");
        types.put(ColumnType.CLOB, "LONGTEXT");
        types.put(ColumnType.BLOB, "LONGBLOB");
        types.put(ColumnType.TIMESTAMP, "DATETIME({0})");
        types.put(ColumnType.TIMESTAMP_WITH_ZONE, "DATETIME({0})");
        addOperations();
        if (version >= (mariaDb ? 100201 : 80013)) {
            operations.put(Operation.DEFAULT_UTC_NOW, "(UTC_TIMESTAMP({0}))");
        }
        if (mariaDb && version >= 100300 && !clustered) {
            operations.put(Operation.NEXT_VALUE, "NEXT VALUE FOR {0}");
            operations.put(Operation.CURRENT_VALUE, "PREVIOUS VALUE FOR {0}");
        }
    }

    private void addOperations() {
        operations.put(Operation.NOW, "NOW(6)");
        operations.put(Operation.NOW_SECONDS, "NOW()");
        operations.put(Operation.UTC_NOW, "UTC_TIMESTAMP(6)");
        operations.put(Operation.DEFAULT_NOW, "CURRENT_TIMESTAMP({0})");
        operations.put(Operation.DEFAULT_NOW_SECONDS, "CURRENT_TIMESTAMP({0})");
        operations.put(Operation.AS_TIME, "CAST({0} AS DATETIME(6))");
        operations.put(Operation.ADD_SECONDS, "({0} + INTERVAL ROUND({1} * 1000000) MICROSECOND)");
        operations.put(Operation.ADD_MONTHS, "({0} + INTERVAL {1} MONTH)");
        operations.put(Operation.SECONDS_BETWEEN, "(TIMESTAMPDIFF(MICROSECOND, {1}, {0}) * 0.000001)");
        operations.put(Operation.TO_UTC, "CONVERT_TZ({0}, @@time_zone, '+00:00')");
        operations.put(Operation.WHOLE, "TRUNCATE({0}, 0)");
        operations.put(Operation.TRUNCATE, "TRUNCATE({0}, {1})");
        operations.put(Operation.AS_INTEGER, "CAST({0} AS SIGNED)");
        operations.put(Operation.AS_TEXT, "CAST({0} AS CHAR)");
        operations.put(Operation.AS_DECIMAL_TEXT, "CAST(CAST({0} AS DECIMAL(65,27)) AS CHAR)");
        operations.put(
                Operation.POSITION,
                "INSTR(CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin, CONVERT({1} USING utf8mb4))");
        operations.put(Operation.CHARACTER, "CONVERT(CHAR({0} USING utf32) USING utf8mb4)");
        operations.put(Operation.WHOLE_QUOTIENT, "({0} DIV {1})");
        operations.put(Operation.HEX, "HEX({0})");
        operations.put(Operation.UNHEX, "UNHEX({0})");
        operations.put(Operation.UUID_TEXT, "UPPER(UUID())");
        operations.put(Operation.UUID_BYTES, "UNHEX(REPLACE(UUID(), '-', ''))");
    }

    @Override
    public String truncate(DatePart part) {
        if (part == DatePart.WEEK) {
            return "CAST(DATE({0}) - INTERVAL WEEKDAY({0}) DAY AS DATETIME)";
        }
        Map<DatePart, String> kept = Map.of(
                DatePart.SECOND,
                "%m-%d %H:%i:%s",
                DatePart.MINUTE,
                "%m-%d %H:%i:00",
                DatePart.HOUR,
                "%m-%d %H:00:00",
                DatePart.DAY,
                "%m-%d",
                DatePart.MONTH,
                "%m-01",
                DatePart.YEAR,
                "01-01");
        return "CAST(DATE_FORMAT({0}, '%Y-" + kept.get(part) + "') AS DATETIME)";
    }

    @Override
    public String format(MaskPart part) {
        return "UPPER(DATE_FORMAT({0}, '" + FORMATS.get(part) + "'))";
    }

    @Override
    public String concat(int texts) {
        return "CONCAT" + super.concat(texts).replace(" ||", ",");
    }

    @Override
    public String type(ColumnType type, String size, boolean exact) {
        String collation = exact ? " COLLATE " + exactCollation : "";
        return super.type(type, size, exact) + (type.isText() ? " CHARACTER SET utf8mb4" + collation : "");
    }

    @Override
    public String castType(ColumnType type, String size) {
        switch (type) {
            case SMALLINT:
            case INTEGER:
            case BIGINT:
                return "SIGNED";
            case CHAR:
            case VARCHAR:
                return "CHAR(" + size + ")";
            case CLOB:
                return "CHAR";
            case VARBINARY:
            case BLOB:
                return "BINARY";
            case FLOAT:
            case DOUBLE:
                return super.type(ColumnType.NUMBER, "", false);
            default:
                return super.type(type, size, false);
        }
    }

    @Override
    public @Nullable String identity(String start, String step) {
        return step.equals("1") ? "AUTO_INCREMENT" : null;
    }

    @Override
    public String tableOptions() {
        return " ENGINE=InnoDB";
    }

    @Override
    public Quoting quoting() {
        return quoting;
    }

    @Override
    public String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    @Override
    public String literal(String value) {
        return super.literal(backslashEscapes ? value.replace("\\", "\\\\") : value);
    }

    @Override
    public String fold(String identifier) {
        return identifier;
    }

    @Override
    public boolean commits(Tokens statement, Effect effect) {
        boolean exempt = statement.at(1, "TEMPORARY")
                || statement.at(1, "OR", "REPLACE", "TEMPORARY")
                || statement.at(1, "PREPARE")
                || statement.at(1, "TRANSACTION")
                || statement.at(0, "RESET", "PERSIST")
                || (statement.at(0, "ANALYZE") && !statement.has("TABLE") && !statement.has("TABLES"));
        return (statement.get(0).isAny(COMMITTING) && !exempt)
                || statement.at(0, "SET", "PASSWORD")
                || statement.at(0, "LOAD", "INDEX");
    }

    @Override
    public KeyPart keyPart(ColumnInfo column, String reference) {
        if (column.type == ValueType.FLOAT) {
            return new KeyPart(reference, "(" + reference + " + 0e0)", "{0}");
        }
        // Drivers read these as booleans, bytes or dates, each in its own way.
        if (Stream.of("tinyint", "bit", "year").anyMatch(column.typeName::startsWith)) {
            return new KeyPart(reference, "(" + reference + " + 0)", "{0}");
        }
        // When clocks go back, two instants read alike, and an index finds only one. The other gives no key.
        if (column.typeName.startsWith("timestamp")) {
            String text = "CAST(" + reference + " AS CHAR)";
            return new KeyPart(
                    reference,
                    "IF(UNIX_TIMESTAMP(" + reference + ") <> UNIX_TIMESTAMP(" + text + "), NULL, " + text + ")",
                    "{0}");
        }
        if (column.type == ValueType.TIME || column.type == ValueType.UNKNOWN) {
            return new KeyPart(reference, "CAST(" + reference + " AS CHAR)", "{0}");
        }
        return KeyPart.plain(reference);
    }

    /** InnoDB hides its row ids, so a digest of the values stands in. */
    @Override
    List<KeyPart> rowId(TableInfo table, String alias) {
        return List.of(KeyPart.plain(table.visibleColumns().stream()
                .filter(column -> !column.is(ColumnInfo.Trait.GENERATED))
                .map(column -> "IFNULL(SHA2(" + alias + "." + Neutral.name(column.name) + ", 256), '-')")
                .collect(joining(", ", "SHA2(CONCAT(", "), 256)"))));
    }

    @Override
    public String byKey(ClaimedTable table) {
        IndexInfo key = table.info.key();
        return table.from() + (key == null ? " USE INDEX ()" : " FORCE INDEX (" + Neutral.name(key.name) + ")");
    }

    @Override
    public String lockClause(Locking.Strength strength) {
        if (strength.compareTo(Locking.Strength.SHARE) > 0) {
            return " FOR UPDATE";
        }
        return has(Feature.LOCK_OF_TABLES) ? " FOR SHARE" : " LOCK IN SHARE MODE";
    }

    @Override
    public @Nullable Sql timed(Sql statement, int millis) {
        if (mariaDb) {
            String seconds = BigDecimal.valueOf(millis, 3).toPlainString();
            return new Sql("SET STATEMENT max_statement_time=" + seconds + " FOR " + statement.text, statement.slots);
        }
        if (!statement.text.startsWith("SELECT")) {
            return null;
        }
        String rest = statement.text.substring("SELECT".length());
        return new Sql("SELECT /*+ MAX_EXECUTION_TIME(" + millis + ") */" + rest, statement.slots);
    }
}
