package io.skiplocked.connection;

import io.skiplocked.sql.model.Amount;
import java.math.BigDecimal;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The values bound to a statement's markers, by the application's numbering. */
public final class Binds implements Amount.Numbers {
    public static final Binds NONE = new Binds(0);

    private final @Nullable Bind[] binds;

    public Binds(int markers) {
        this(new Bind[markers]);
    }

    private Binds(@Nullable Bind[] binds) {
        this.binds = binds;
    }

    public void set(int marker, Bind bind) throws SQLException {
        binds[index(marker)] = bind;
    }

    public Bind get(int marker) throws SQLException {
        Bind bind = binds[index(marker)];
        if (bind == null) {
            throw new SQLException("skiplocked: no value is bound to parameter " + marker + ".", "07001");
        }
        return bind;
    }

    public void clear() {
        Arrays.fill(binds, null);
    }

    /** A copy that later binds do not change. */
    public Binds snapshot() {
        return new Binds(binds.clone());
    }

    @Override
    public @Nullable BigDecimal number(int marker) throws SQLException {
        Object value = get(marker).value();
        try {
            return value == null ? null : new BigDecimal(value.toString().trim());
        } catch (NumberFormatException e) {
            throw new SQLDataException(
                    "skiplocked: parameter " + marker + " is a number of rows, but its value is no number.", "22018");
        }
    }

    public Set<Integer> timeMarkers() {
        Set<Integer> markers = new TreeSet<>();
        for (int i = 0; i < binds.length; i++) {
            Bind bind = binds[i];
            if (bind != null && bind.isTime()) {
                markers.add(i + 1);
            }
        }
        return markers;
    }

    /** Equal for binds that select the same rows; or, without times, much the same rows. */
    public List<?> identity(boolean withTimes) {
        List<Object> identity = new ArrayList<>(binds.length);
        for (Bind bind : binds) {
            identity.add(bind == null || (bind.isTime() && !withTimes) ? List.of() : bind.identity());
        }
        return identity;
    }

    private int index(int marker) throws SQLException {
        if (marker < 1 || marker > binds.length) {
            throw new SQLException(
                    "skiplocked: there is no parameter " + marker + "; the statement has " + binds.length + ".",
                    "07009");
        }
        return marker - 1;
    }
}
