package io.skiplocked.sql.target;

/** One value of a row's key, as neutral SQL. */
public final class KeyPart {
    /** The value as the table holds it, for comparing and sorting. */
    public final String stored;
    /** The value in a form that survives the trip through any JDBC driver unchanged. */
    public final String portable;

    private final String fromPortable;

    KeyPart(String stored, String portable, String fromPortable) {
        this.stored = stored;
        this.portable = portable;
        this.fromPortable = fromPortable;
    }

    static KeyPart plain(String stored) {
        return new KeyPart(stored, stored, "{0}");
    }

    /** The stored value for a marker that is bound to the portable one. */
    public String restore(String marker) {
        return fromPortable.replace("{0}", marker);
    }
}
