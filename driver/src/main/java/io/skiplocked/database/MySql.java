package io.skiplocked.database;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.target.MySqlTarget;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, with InnoDB. */
public final class MySql extends Database {
    private static final String VARIABLES =
            "SHOW VARIABLES WHERE Variable_name IN ('version', 'version_comment', 'sql_mode',"
                    + " 'time_zone', 'hostname', 'port', 'datadir', 'log_bin', 'binlog_format', 'innodb_rollback_on_timeout',"
                    + " 'optimizer_switch', 'wsrep_on', 'group_replication_group_name', 'group_replication_single_primary_mode')";
    private static final Pattern VERSION = Pattern.compile("(?:5\\.5\\.5-)?(\\d+)\\.(\\d+)\\.(\\d+)");
    /** These speak MySQL's protocol and may accept its lock clauses, but do not lock as InnoDB does. */
    private static final Pattern LOOK_ALIKE =
            Pattern.compile("(?i)TiDB|Vitess|OceanBase|SingleStore|MemSQL|Dolt|Doris|StarRocks");

    private static final int DEADLOCK = 1213;
    private static final Map<Integer, Failure> ERRORS = new HashMap<>();

    static {
        Map.of(
                        Failure.DEADLOCK,
                        List.of(DEADLOCK),
                        // MariaDB's snapshot conflict, a full lock table, and Group Replication's conflict at commit.
                        Failure.ROLLED_BACK,
                        List.of(1020, 1206, 3101),
                        Failure.TIMER,
                        List.of(1969, 3024),
                        Failure.LOCK_TIMEOUT,
                        List.of(1205),
                        Failure.NO_SAVEPOINT,
                        List.of(1305),
                        Failure.NO_TABLE,
                        List.of(1051, 1146),
                        Failure.UNKNOWN_NAME,
                        List.of(1054, 1136, 1176),
                        Failure.DUPLICATE_KEY,
                        List.of(1062, 1586),
                        Failure.NULL_VALUE,
                        List.of(1048, 1364),
                        Failure.NO_PARENT,
                        List.of(1216, 1452))
                .forEach((failure, codes) -> codes.forEach(code -> ERRORS.put(code, failure)));
        ERRORS.put(1217, Failure.HAS_CHILDREN);
        ERRORS.put(1451, Failure.HAS_CHILDREN);
    }

    private final Map<String, String> variables;
    private final @Nullable String schema;
    private final @Nullable String needsLease;

    private MySql(MySqlTarget target, Map<String, String> variables, @Nullable String schema, boolean hasTimers) {
        super(target, new MySqlCatalog(target), schema, variables);
        this.variables = variables;
        this.schema = schema;
        this.needsLease = whyLocksFallShort(hasTimers);
    }

    static MySql read(Connection connection) throws SQLException {
        Map<String, String> variables = variables(connection);
        String name = variables.getOrDefault("version", "");
        Matcher parts = VERSION.matcher(name);
        int version = parts.lookingAt()
                ? Integer.parseInt(parts.group(1)) * 10000
                        + Integer.parseInt(parts.group(2)) * 100
                        + Integer.parseInt(parts.group(3))
                : 0;
        boolean mariaDb = name.contains("MariaDB");
        MySqlTarget target = new MySqlTarget(
                mariaDb, version, variables.getOrDefault("sql_mode", ""), "ON".equals(variables.get("wsrep_on")));
        return new MySql(
                target,
                variables,
                Queries.text(connection, "SELECT DATABASE()"),
                version >= (mariaDb ? 100102 : 50708));
    }

    private static Map<String, String> variables(Connection connection) throws SQLException {
        Map<String, String> variables = new HashMap<>();
        Queries.list(
                connection, VARIABLES, row -> variables.put(row.getString(1), Objects.toString(row.getString(2), "")));
        return variables;
    }

    @Override
    public void start(Connection connection, boolean readCommitted) throws SQLException {
        if (readCommitted && logsStatements()) {
            throw Refusal.of(
                    "this server has binlog_format=STATEMENT, under which InnoDB cannot write in READ COMMITTED",
                    "Set binlog_format to ROW or MIXED, or set skiplocked.source=target to keep the server's isolation level");
        }
        super.start(connection, readCommitted);
    }

    private boolean logsStatements() {
        return is("log_bin", "ON") && is("binlog_format", "STATEMENT");
    }

    @Override
    public List<String> settings() {
        String log = is("log_bin", "ON") ? "binlog_format=" + variables.get("binlog_format") : "no binary log";
        return List.of(
                log + (logsStatements() ? ", so nothing can write in READ COMMITTED and leases fail" : ""),
                "innodb_rollback_on_timeout=" + variables.get("innodb_rollback_on_timeout"));
    }

    @Override
    public void imitate(Connection side) throws SQLException {
        Map<String, String> there = variables(side);
        if (Stream.of("hostname", "port", "datadir")
                .anyMatch(name -> !Objects.equals(there.get(name), variables.get(name)))) {
            throw Refusal.of(
                    "this URL leads side connections to another server than the application's, where leases would not be safe",
                    "Give each process the address of one node, or a balancer that keeps a client on one");
        }
        if (schema != null) {
            // Connector/J's databaseTerm decides which of these does something.
            side.setCatalog(schema);
            side.setSchema(schema);
        }
        Queries.run(side, "SET time_zone = ?, sql_mode = ?", variables.get("time_zone"), variables.get("sql_mode"));
    }

    @Override
    public @Nullable String needsLease() {
        return needsLease;
    }

    private @Nullable String whyLocksFallShort(boolean hasTimers) {
        if (is("wsrep_on", "ON")) {
            return "this server is a Galera node, and locks stop at one node";
        }
        if (is("group_replication_single_primary_mode", "OFF") && !is("group_replication_group_name", "")) {
            return "this server is one of several primaries, and locks stop at one server";
        }
        if (LOOK_ALIKE
                .matcher(variables.get("version") + " " + variables.get("version_comment"))
                .find()) {
            return "this server speaks MySQL's protocol, but does not lock as MySQL does";
        }
        return hasTimers
                ? null
                : "this server is older than MySQL 5.7.8 or MariaDB 10.1.2, and cannot bound a wait for a row";
    }

    @Override
    public Sight sight(int isolation) {
        return isolation > Connection.TRANSACTION_READ_COMMITTED ? Sight.STALE : Sight.NEWEST;
    }

    @Override
    public Failure classify(SQLException error) {
        Failure failure = ERRORS.getOrDefault(error.getErrorCode(), Failure.OTHER);
        return failure == Failure.LOCK_TIMEOUT && is("innodb_rollback_on_timeout", "ON")
                ? Failure.ROLLED_BACK
                : failure;
    }

    @Override
    public boolean boundTableWaits(Connection connection, int seconds) throws SQLException {
        Queries.run(connection, "SET lock_wait_timeout = " + seconds);
        return true;
    }

    /** The error that the server would have given, had a timer's not taken its place. */
    public static SQLException hiddenDeadlock(SQLException cause) {
        return new SQLTransactionRollbackException(
                "skiplocked: the transaction was rolled back, because the server chose it to end a deadlock. Run it again.",
                "40001",
                DEADLOCK,
                cause);
    }

    /** How often any session has had to wait for a row. Reading it needs no privilege. */
    public static long rowLockWaits(Connection connection) throws SQLException {
        return Queries.list(connection, "SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_waits'", row -> row.getLong(2))
                .get(0);
    }

    private boolean is(String variable, String value) {
        return variables.getOrDefault(variable, "").equalsIgnoreCase(value);
    }
}
