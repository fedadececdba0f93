package io.skiplocked.option;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of the options, checked. */
public final class Options {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h)|0");
    private static final Map<String, ChronoUnit> UNITS =
            Map.of("ms", ChronoUnit.MILLIS, "s", ChronoUnit.SECONDS, "m", ChronoUnit.MINUTES, "h", ChronoUnit.HOURS);
    private static final Duration SHORTEST_LEASE = Duration.ofMillis(100);
    private static final Duration LONGEST = Duration.ofDays(365);

    public final @Nullable Source source;
    public final Strategy strategy;
    public final boolean rownumCountsUnlocked;
    public final Duration orderSlack;
    public final @Nullable Duration streamTimeout;
    public final Duration leaseTime;
    public final boolean installsLease;
    public final @Nullable String reportVersion;
    public final @Nullable String worker;

    private final Map<Option, String> given;

    Options(Map<Option, String> given) throws SQLException {
        this.given = given;
        source = given.containsKey(Option.SOURCE) ? Source.valueOf(choice(Option.SOURCE)) : null;
        strategy = Strategy.valueOf(choice(Option.STRATEGY));
        rownumCountsUnlocked = choice(Option.ROWNUM).equals("UNLOCKED");
        orderSlack = duration(Option.ORDER_SLACK);
        streamTimeout = given.containsKey(Option.STREAM_TIMEOUT) ? duration(Option.STREAM_TIMEOUT) : null;
        leaseTime = duration(Option.LEASE_TIME);
        installsLease = choice(Option.LEASE_INSTALL).equals("TRUE");
        reportVersion = given.get(Option.REPORT_VERSION);
        worker = given.get(Option.WORKER);
        if (leaseTime.compareTo(SHORTEST_LEASE) < 0) {
            throw bad(Option.LEASE_TIME, "100ms or more");
        }
        if (reportVersion != null && !reportVersion.matches("\\d{1,4}(\\.\\d{1,4}([.-].*)?)?")) {
            throw bad(Option.REPORT_VERSION, "a version such as 8.0.36");
        }
        if (worker != null && (worker.isEmpty() || worker.length() > 200)) {
            throw bad(Option.WORKER, "a name of 1 to 200 characters");
        }
    }

    public DriverPropertyInfo describe(Option option) {
        DriverPropertyInfo info = new DriverPropertyInfo(option.key, given.getOrDefault(option, option.byDefault));
        info.description = option.description;
        info.choices = option.choices.isEmpty() ? null : option.choices.toArray(new String[0]);
        return info;
    }

    private String value(Option option) {
        return requireNonNull(given.getOrDefault(option, option.byDefault)).toLowerCase(Locale.ROOT);
    }

    private String choice(Option option) throws SQLException {
        if (!option.choices.contains(value(option))) {
            throw bad(option, "one of " + String.join(", ", option.choices));
        }
        return value(option).toUpperCase(Locale.ROOT);
    }

    private Duration duration(Option option) throws SQLException {
        Matcher parts = DURATION.matcher(value(option));
        if (!parts.matches()) {
            throw bad(option, "a duration such as 250ms, 30s or 5m");
        }
        Duration duration = parts.group(1) == null
                ? Duration.ZERO
                : Duration.of(Long.parseLong(parts.group(1)), UNITS.get(parts.group(2)));
        if (duration.compareTo(LONGEST) > 0) {
            throw bad(option, "a year or less");
        }
        return duration;
    }

    private static SQLException bad(Option option, String valid) {
        return Refusal.of(option.key + " has a value that it cannot take", "Give " + valid);
    }
}
