package io.skiplocked.jdbc;

import io.skiplocked.connection.Bind;
import io.skiplocked.connection.Session;
import io.skiplocked.sql.model.Reading;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.target.Target;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Bound values that mean something else to the source than to the target, or that the target's driver rejects. */
final class SourceValues {
    private static final Method SET_STRING = setter("setString", String.class);
    private static final Method SET_TIMESTAMP = setter("setTimestamp", Timestamp.class);
    private static final Method SET_OBJECT = setter("setObject", Object.class, int.class);

    private final Session session;
    private final Reading reading;

    SourceValues(Session session, Reading reading) {
        this.session = session;
        this.reading = reading;
    }

    /** What to bind in place of a value, or null if it can be bound as the application asks. */
    @Nullable
    Bind substitute(@Nullable Object value) throws SQLException {
        if (reading.source == Source.TARGET) {
            return null;
        }
        if (value instanceof String) {
            if (!((String) value).isEmpty() || reading.source != Source.ORACLE) {
                return null;
            }
            session.allowEmptyAsNull(reading);
            return Bind.of(SET_STRING, new @Nullable Object[] {0, null});
        }
        // The sources keep a flag in a number, and an untyped 1 suits both that and a real boolean.
        if (value instanceof Boolean && session.database().target.has(Target.Feature.UNTYPED_MARKERS)) {
            return Bind.of(SET_OBJECT, new Object[] {0, (Boolean) value ? "1" : "0", Types.OTHER});
        }
        if ((value instanceof OffsetDateTime || value instanceof ZonedDateTime) && !keepsZones()) {
            return Bind.of(SET_TIMESTAMP, new Object[] {0, Timestamp.from(Instant.from((Temporal) value))});
        }
        return null;
    }

    /** The type under which the target's driver takes a null. */
    int nullType(int type) {
        return type == Types.TIMESTAMP_WITH_TIMEZONE && !keepsZones() ? Types.TIMESTAMP : type;
    }

    private boolean keepsZones() {
        Target target = session.database().target;
        return !target.has(Target.Feature.INNODB) && !target.has(Target.Feature.UNTYPED_TIMES);
    }

    private static Method setter(String name, Class<?>... valueTypes) {
        try {
            return PreparedStatement.class.getMethod(
                    name,
                    Stream.concat(Stream.of(int.class), Stream.of(valueTypes)).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }
}
