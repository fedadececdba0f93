package io.skiplocked.sql.model;

import static java.util.stream.Collectors.toList;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the catalog knows about a table. */
public final class TableInfo {
    /** A table's special properties. */
    public enum Trait {
        VIEW,
        /** Stored by an engine that cannot roll back, such as MyISAM. */
        NO_TRANSACTIONS,
        /** Sessions see different rows in it: it is temporary, or has row security. */
        PER_SESSION
    }

    /** The column by which a table's rows are leased. */
    public static final String LEASE_COLUMN = "skiplocked_lease";

    public final String schema;
    public final String name;
    public final List<ColumnInfo> columns;
    /** The primary key first, if there is one. */
    public final List<IndexInfo> indexes;

    private final Set<Trait> traits;
    private final Map<String, ColumnInfo> byName = new HashMap<>();

    private final @Nullable ColumnInfo lease;
    private final @Nullable IndexInfo key;
    private final String qualifiedName;

    public TableInfo(String schema, String name, List<ColumnInfo> columns, List<IndexInfo> indexes, Set<Trait> traits) {
        this.schema = schema;
        this.name = name;
        this.columns = List.copyOf(columns);
        this.indexes = List.copyOf(indexes);
        this.traits = Set.copyOf(traits);
        columns.forEach(column -> byName.put(column.name, column));
        columns.forEach(column -> byName.putIfAbsent(column.name.toUpperCase(Locale.ROOT), column));
        this.key =
                indexes.stream().filter(IndexInfo::identifiesRows).findFirst().orElse(null);
        this.qualifiedName = schema + "." + name;
        this.lease = byName.get(LEASE_COLUMN.toUpperCase(Locale.ROOT));
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** The column of that spelling, else of that name in any case. */
    public @Nullable ColumnInfo column(String columnName) {
        ColumnInfo exact = byName.get(columnName);
        return exact != null ? exact : byName.get(columnName.toUpperCase(Locale.ROOT));
    }

    /** The columns that {@code SELECT *} shows to the application. */
    public List<ColumnInfo> visibleColumns() {
        return columns.stream()
                .filter(column -> !column.is(ColumnInfo.Trait.INVISIBLE) && column != lease)
                .collect(toList());
    }

    public boolean isLeased() {
        return lease != null;
    }

    /** Whether the target would show the lease column to the application. */
    public boolean showsLease() {
        return lease != null && !lease.is(ColumnInfo.Trait.INVISIBLE);
    }

    /** The primary key, else a unique index without nulls. */
    public @Nullable IndexInfo key() {
        return key;
    }

    public String qualifiedName() {
        return qualifiedName;
    }

    /** Everything that a plan may depend on. */
    @Override
    public String toString() {
        return qualifiedName() + new TreeSet<>(traits) + columns + indexes;
    }
}
