package io.skiplocked.connection;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call of a setter, kept so that it can be made again at any position of any statement. */
public final class Bind {
    private final Method setter;
    /** The setter's arguments. The first, the position, is filled in on use. */
    private final @Nullable Object[] arguments;

    private Bind(Method setter, @Nullable Object[] arguments) {
        this.setter = setter;
        this.arguments = arguments;
    }

    /** Copies what the application could still change, and what could be read only once. */
    public static Bind of(Method setter, @Nullable Object[] arguments) throws SQLException {
        @Nullable Object[] kept = arguments.clone();
        Class<?>[] types = setter.getParameterTypes();
        boolean sized =
                types.length == 3 && types[2].isPrimitive() && !setter.getName().equals("setObject");
        for (int i = 1; i < kept.length; i++) {
            kept[i] = copy(kept[i], sized ? ((Number) requireNonNull(arguments[2])).longValue() : -1);
        }
        return new Bind(setter, kept);
    }

    /** The value, or null for SQL NULL. */
    public @Nullable Object value() {
        return setter.getName().equals("setNull") ? null : arguments[1];
    }

    /** Whether it is a time, or the null of one. */
    boolean isTime() {
        boolean timeType = setter.getName().equals("setNull")
                && Set.of(Types.DATE, Types.TIMESTAMP).contains(arguments[1]);
        return timeType
                || setter.getName().equals("setDate")
                || setter.getName().equals("setTimestamp")
                || value() instanceof java.util.Date
                || value() instanceof Temporal;
    }

    /** The value, if it is a timestamp that says all by itself, without a calendar. */
    public @Nullable Timestamp timestamp() {
        return arguments.length == 2 && value() instanceof Timestamp ? (Timestamp) value() : null;
    }

    public void apply(PreparedStatement statement, int position) throws SQLException {
        @Nullable Object[] call = arguments.clone();
        call[0] = position;
        if (call[1] instanceof Replayable) {
            call[1] = ((Replayable) call[1]).open();
        }
        try {
            setter.invoke(statement, call);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof SQLException) {
                throw (SQLException) e.getCause();
            }
            throw new SQLException(
                    "skiplocked: the real driver failed in " + setter.getName() + ".", "HY000", e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** What decides the value that the server sees; equal for equal binds. */
    List<@Nullable Object> identity() {
        List<@Nullable Object> identity = new ArrayList<>(Arrays.asList(arguments));
        identity.set(0, setter.getName());
        identity.replaceAll(part -> part instanceof byte[]
                ? ByteBuffer.wrap((byte[]) part)
                : part instanceof Calendar ? ((Calendar) part).getTimeZone().getID() : part);
        return identity;
    }

    @SuppressWarnings("JavaUtilDate") // JDBC's own time classes extend it.
    private static @Nullable Object copy(@Nullable Object value, long length) throws SQLException {
        try {
            if (value instanceof InputStream) {
                byte[] bytes =
                        ((InputStream) value).readNBytes(length < 0 ? Integer.MAX_VALUE : Math.toIntExact(length));
                return (Replayable) () -> new ByteArrayInputStream(bytes);
            }
            if (value instanceof Reader) {
                StringWriter all = new StringWriter();
                ((Reader) value).transferTo(all);
                String text = all.getBuffer()
                        .substring(0, (int) Math.min(all.getBuffer().length(), length < 0 ? Long.MAX_VALUE : length));
                return (Replayable) () -> new StringReader(text);
            }
        } catch (IOException e) {
            throw new SQLException("skiplocked: a bound stream could not be read.", "HY000", e);
        }
        if (value instanceof java.util.Date) {
            return ((java.util.Date) value).clone();
        }
        if (value instanceof Calendar) {
            return ((Calendar) value).clone();
        }
        return value instanceof byte[] ? ((byte[]) value).clone() : value;
    }

    private interface Replayable {
        Object open();
    }
}
