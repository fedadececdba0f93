package io.skiplocked.connection;

import io.skiplocked.database.Database;
import io.skiplocked.sql.Planner;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** What sessions share when they also have the same server, schema and settings. */
public final class Peers {
    public final Endpoint endpoint;
    public final Database database;
    /** Side connections in auto-commit, for reading. */
    public final SidePool readers;
    /** Side connections for short transactions. */
    public final SidePool writers;

    final Plans plans;

    private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();

    Peers(Endpoint endpoint, Database database) {
        this.endpoint = endpoint;
        this.database = database;
        this.readers = new SidePool(endpoint, database, true);
        this.writers = new SidePool(endpoint, database, false);
        this.plans =
                new Plans(new Planner(database.target, endpoint.options.source, endpoint.options.rownumCountsUnlocked));
    }

    /** The one instance of a type that these sessions share. If it is closeable, it closes with them. */
    public <T> T shared(Class<T> type, Function<Peers, T> factory) {
        Object existing = shared.get(type);
        return type.cast(existing != null ? existing : shared.computeIfAbsent(type, unused -> factory.apply(this)));
    }

    void close() {
        for (Object part : shared.values()) {
            if (part instanceof Closing) {
                ((Closing) part).close();
            }
        }
        readers.close();
        writers.close();
    }

    /** Shared state that has something to let go of. */
    public interface Closing {
        void close();
    }
}
