package io.skiplocked.connection;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.skiplocked.sql.Planner;
import io.skiplocked.sql.model.Catalog;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.TableInfo;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Caches plans by text. A plan is kept for as long as the tables that it depends on stay the same. */
final class Plans {
    /** How long a change of schema by another client may go unnoticed, if it causes no error. */
    private static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(5);
    /** A text that is planned faster than this costs less to plan again than to keep. */
    private static final long WORTH_KEEPING_NANOS = 20_000;

    private static final int MAX_CHARACTERS = 2_000_000;
    private static final int ENTRY_OVERHEAD = 400;
    private static final int MAX_TABLES = 10_000;

    /** One look at the catalog. */
    private static final class Lookup {
        final @Nullable String schema;
        final String name;
        final @Nullable TableInfo table;
        final String description;
        volatile long checked;

        Lookup(@Nullable String schema, String name, @Nullable TableInfo table, long checked) {
            this.schema = schema;
            this.name = name;
            this.table = table;
            this.description = String.valueOf(table);
            this.checked = checked;
        }
    }

    private static final class Kept {
        final Plan plan;
        final List<Lookup> lookups;

        Kept(Plan plan, List<Lookup> lookups) {
            this.plan = plan;
            this.lookups = lookups;
        }
    }

    private final Planner planner;
    private final Cache<String, Lookup> tables = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_TABLES)
            .build();
    private final Cache<String, Kept> plans = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MAX_CHARACTERS)
            .<String, Kept>weigher((sql, kept) -> sql.length() + ENTRY_OVERHEAD)
            .build();
    private volatile long distrusted = System.nanoTime();

    Plans(Planner planner) {
        this.planner = planner;
    }

    Plan plan(String sql, boolean prepared, Set<Integer> timeMarkers, Catalog catalog) throws SQLException {
        String key = timeMarkers.isEmpty() ? sql : sql + '\0' + timeMarkers;
        long start = System.nanoTime();
        Kept kept = plans.getIfPresent(key);
        if (kept != null && isCurrent(kept, catalog, start)) {
            return kept.plan;
        }
        Set<Lookup> lookups = new HashSet<>(4);
        Plan plan = planner.plan(
                sql,
                (schema, name) -> {
                    Lookup lookup = lookUp(schema, name, catalog, start);
                    lookups.add(lookup);
                    return lookup.table;
                },
                timeMarkers);
        if (prepared || kept != null || plan.direct == null || System.nanoTime() - start > WORTH_KEEPING_NANOS) {
            plans.put(key, new Kept(plan, List.copyOf(lookups)));
        }
        return plan;
    }

    @Nullable
    TableInfo table(@Nullable String schema, String name, Catalog catalog) throws SQLException {
        return lookUp(schema, name, catalog, System.nanoTime()).table;
    }

    void distrust() {
        distrusted = System.nanoTime();
    }

    private boolean isCurrent(Kept kept, Catalog catalog, long now) throws SQLException {
        for (Lookup lookup : kept.lookups) {
            if (!isTrusted(lookup, now) && lookUp(lookup.schema, lookup.name, catalog, now) != lookup) {
                return false;
            }
        }
        return true;
    }

    private Lookup lookUp(@Nullable String schema, String name, Catalog catalog, long now) throws SQLException {
        String key = schema == null ? name : schema + '\0' + name;
        Lookup known = tables.getIfPresent(key);
        if (known != null && isTrusted(known, now)) {
            return known;
        }
        long asked = System.nanoTime();
        Lookup fresh = new Lookup(schema, name, catalog.table(schema, name), asked);
        if (known != null && known.description.equals(fresh.description)) {
            known.checked = asked;
            return known;
        }
        tables.put(key, fresh);
        return fresh;
    }

    private boolean isTrusted(Lookup lookup, long now) {
        return now - lookup.checked < TRUST_NANOS && lookup.checked - distrusted > 0;
    }
}
