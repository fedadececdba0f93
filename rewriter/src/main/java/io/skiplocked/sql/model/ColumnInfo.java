package io.skiplocked.sql.model;

import java.util.Set;
import java.util.TreeSet;

/** What the catalog knows about a column. */
public final class ColumnInfo {
    /** A column's special properties. */
    public enum Trait {
        NULLABLE,
        /** Left out of {@code SELECT *}. */
        INVISIBLE,
        /** Changes by itself when its row is updated. */
        SELF_UPDATING,
        /** Computed by the server, so it cannot be assigned. */
        GENERATED,
        /** MySQL's AUTO_INCREMENT. */
        COUNTED
    }

    /** What MySQL must be told again when a column is altered, in neutral SQL. */
    public static final class Declaration {
        public final String type;
        public final String byDefault;
        public final String rest;

        public Declaration(String type, String byDefault, String rest) {
            this.type = type;
            this.byDefault = byDefault;
            this.rest = rest;
        }
    }

    public final String name;
    public final Declaration declaration;
    public final ValueType type;
    /** The target's own name for the type. */
    public final String typeName;

    private final Set<Trait> traits;

    public ColumnInfo(String name, ValueType type, String typeName, Set<Trait> traits) {
        this(name, type, typeName, traits, new Declaration(typeName, "", ""));
    }

    public ColumnInfo(String name, ValueType type, String typeName, Set<Trait> traits, Declaration declaration) {
        this.declaration = declaration;
        this.name = name;
        this.type = type;
        this.typeName = typeName;
        this.traits = Set.copyOf(traits);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    @Override
    public String toString() {
        return name + " " + declaration.type + " " + declaration.byDefault + " " + declaration.rest
                + new TreeSet<>(traits);
    }
}
