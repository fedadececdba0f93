package io.skiplocked.connection;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.SequenceName;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills the markers of one real statement. */
public final class SlotBinder implements Slot.Binder {
    private final PreparedStatement statement;
    private final Binds binds;
    private final List<?> arguments;
    private final @Nullable Execution execution;

    /** Without an execution, the statement can use no sequence and no cursor. */
    public SlotBinder(PreparedStatement statement, Binds binds, List<?> arguments, @Nullable Execution execution) {
        this.statement = statement;
        this.binds = binds;
        this.arguments = arguments;
        this.execution = execution;
    }

    /** Binds a statement, or a part of one whose markers follow so many others. */
    public void bind(Sql sql, int before) throws SQLException {
        for (int i = 0; i < sql.slots.size(); i++) {
            sql.slots.get(i).bind(this, before + i + 1);
        }
    }

    @Override
    public void marker(int marker, int position) throws SQLException {
        binds.get(marker).apply(statement, position);
    }

    @Override
    public void argument(int argument, int position) throws SQLException {
        Object value = arguments.get(argument);
        if (value instanceof Bind) {
            ((Bind) value).apply(statement, position);
        } else {
            value(value, position);
        }
    }

    @Override
    public void value(@Nullable Object value, int position) throws SQLException {
        statement.setObject(position, value);
    }

    @Override
    public @Nullable BigDecimal number(int marker) throws SQLException {
        return binds.number(marker);
    }

    @Override
    public @Nullable String text(int marker) throws SQLException {
        return Objects.toString(binds.get(marker).value(), null);
    }

    @Override
    public long nextValue(SequenceName sequence, int row) throws SQLException {
        return execution().draw(sequence, row);
    }

    @Override
    public long currentValue(SequenceName sequence) throws SQLException {
        return execution().supplies.currentValue(sequence);
    }

    @Override
    public @Nullable Object cursorKey(String cursor, TableInfo table, int part) throws SQLException {
        return execution().supplies.cursorKey(cursor, table, part);
    }

    private Execution execution() throws SQLException {
        if (execution == null) {
            throw Refusal.inClaim("a sequence or a cursor in the filter of a stream", "Bind the value instead");
        }
        return execution;
    }
}
