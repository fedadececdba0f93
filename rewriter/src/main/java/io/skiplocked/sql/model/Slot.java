package io.skiplocked.sql.model;

import java.sql.SQLException;

/** Where the value for one marker of a target statement comes from. */
public interface Slot {
    /** Supplies the values. */
    interface Binder extends Amount.Numbers {
        /** Binds what the application bound to its marker. */
        void marker(int marker, int position) throws SQLException;

        /** Binds one of the arguments that the driver passes with the statement. */
        void argument(int argument, int position) throws SQLException;

        void value(Object value, int position) throws SQLException;
    }

    void bind(Binder binder, int position) throws SQLException;

    /** The application's marker that this slot passes on unchanged, or 0. */
    default int marker() {
        return 0;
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
