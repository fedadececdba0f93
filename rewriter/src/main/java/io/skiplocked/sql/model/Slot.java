package io.skiplocked.sql.model;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Where the value for one marker of a target statement comes from. */
public interface Slot {
    /** Supplies the values. */
    interface Binder extends Amount.Numbers {
        /** Binds what the application bound to its marker. */
        void marker(int marker, int position) throws SQLException;

        /** Binds one of the arguments that the driver passes with the statement. */
        void argument(int argument, int position) throws SQLException;

        void value(@Nullable Object value, int position) throws SQLException;

        /** What the application bound to its marker, as text. */
        @Nullable
        String text(int marker) throws SQLException;

        /** A sequence's next value for one row of the statement, the same however often it is asked for. */
        long nextValue(SequenceName sequence, int row) throws SQLException;

        long currentValue(SequenceName sequence) throws SQLException;

        /** A value of the key of the row that a named cursor stands on. */
        @Nullable
        Object cursorKey(String cursor, TableInfo table, int part) throws SQLException;
    }

    void bind(Binder binder, int position) throws SQLException;

    /** The application's marker that this slot passes on unchanged, or 0. */
    default int marker() {
        return 0;
    }

    /** Whether each row that a statement changes needs a value of its own. */
    default boolean differsByRow() {
        return this instanceof NextValue;
    }

    /** A sequence's next value, which the driver draws. */
    final class NextValue implements Slot {
        public final SequenceName sequence;
        public final int row;
        /** The column that an INSERT gives the value to; empty if it does not. */
        public final String column;

        public NextValue(SequenceName sequence, int row, String column) {
            this.sequence = sequence;
            this.row = row;
            this.column = column;
        }

        @Override
        public void bind(Binder binder, int position) throws SQLException {
            binder.value(binder.nextValue(sequence, row), position);
        }
    }

    static Slot ofMarker(int marker) {
        return new Slot() {
            @Override
            public void bind(Binder binder, int position) throws SQLException {
                binder.marker(marker, position);
            }

            @Override
            public int marker() {
                return marker;
            }
        };
    }

    static Slot ofArgument(int argument) {
        return (binder, position) -> binder.argument(argument, position);
    }

    static Slot ofAmount(Amount amount) {
        return (binder, position) -> binder.value(amount.rows(binder), position);
    }
}
