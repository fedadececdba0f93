package io.skiplocked.connection;

import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells streams when a transaction of this JVM has ended that may have brought rows to their tables. */
public final class Commits {
    private static final Map<Runnable, Set<String>> LISTENERS = new ConcurrentHashMap<>();

    private Commits() {}

    /** Tables go by their bare names, since a needless wake-up does no harm. Returns what ends the subscription. */
    public static Runnable subscribe(List<String> tables, Runnable listener) {
        LISTENERS.put(
                listener,
                tables.stream().map(table -> table.toUpperCase(Locale.ROOT)).collect(toSet()));
        return () -> LISTENERS.remove(listener);
    }

    static void announce(Set<String> tables) {
        if (!LISTENERS.isEmpty()) {
            LISTENERS.forEach((listener, watched) -> {
                if (!Collections.disjoint(watched, tables)) {
                    listener.run();
                }
            });
        }
    }
}
