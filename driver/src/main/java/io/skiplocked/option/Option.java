package io.skiplocked.option;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.Refusal;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every option, with its default and what it accepts. */
public enum Option {
    SOURCE(
            "source",
            null,
            "How ordinary statements are read. Unless it is set, Oracle is assumed.",
            "oracle",
            "sqlserver",
            "sqlmx",
            "target"),
    STRATEGY("strategy", "auto", "How rows are locked.", "auto", "native", "advisory", "lease"),
    ROWNUM(
            "rownum",
            "oracle",
            "With unlocked, a claim's ROWNUM counts only the rows that it returns.",
            "oracle",
            "unlocked"),
    ORDER_SLACK("orderSlack", "0", "How old an ordered claim's list of candidates may be."),
    STREAM_TIMEOUT("streamTimeout", null, "How long next() on a stream waits. Unless it is set, for ever."),
    LEASE_TIME("lease.time", "30s", "How long after its last heartbeat a worker's leases lapse."),
    LEASE_INSTALL("lease.install", "false", "Whether the driver may add the lease column itself.", "true", "false"),
    REPORT_VERSION("reportVersion", null, "A version for DatabaseMetaData to report, such as 8.0.36."),
    WORKER("worker", null, "The name that leases show. Unless it is set, the host and the process id.");

    static final String PREFIX = "skiplocked.";

    public final String key;
    final @Nullable String byDefault;
    final String description;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> choices;

    Option(String name, @Nullable String byDefault, String description, String... choices) {
        this.key = PREFIX + name;
        this.byDefault = byDefault;
        this.description = description;
        this.choices = List.of(choices);
    }

    static Option named(String key) throws SQLException {
        for (Option option : values()) {
            if (option.key.equalsIgnoreCase(key)) {
                return option;
            }
        }
        throw Refusal.of(
                "there is no option " + key,
                "The options are "
                        + Arrays.stream(values()).map(option -> option.key).collect(joining(", ")));
    }
}
