package io.skiplocked.connection;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A stretch of a transaction whose rows are freed together: all of it, or what follows a savepoint. */
public final class Span {
    private final Map<Object, Hold> holds = new LinkedHashMap<>(4);
    private volatile boolean ended;

    Span() {}

    public boolean isEnded() {
        return ended;
    }

    /** This span's hold for an owner, made on first use. */
    public synchronized <T extends Hold> T hold(Object owner, Class<T> type, Supplier<T> factory) {
        return type.cast(holds.computeIfAbsent(owner, unused -> factory.get()));
    }

    synchronized List<Hold> holds() {
        return new ArrayList<>(holds.values());
    }

    /** Ends this span, and returns a new one with its holds. */
    synchronized Span handOver() {
        Span next = new Span();
        next.holds.putAll(holds);
        end();
        return next;
    }

    /** Hands over each hold once, even if two threads end the span. */
    synchronized List<Hold> end() {
        ended = true;
        List<Hold> all = holds();
        holds.clear();
        return all;
    }
}
