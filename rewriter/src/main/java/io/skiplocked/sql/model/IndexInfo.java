package io.skiplocked.sql.model;

import java.util.List;

/** An index over whole columns and all rows. */
public final class IndexInfo {
    public final String name;
    public final List<ColumnInfo> columns;
    public final boolean unique;

    public IndexInfo(String name, List<ColumnInfo> columns, boolean unique) {
        this.name = name;
        this.columns = List.copyOf(columns);
        this.unique = unique;
    }

    public boolean identifiesRows() {
        return unique && columns.stream().noneMatch(column -> column.is(ColumnInfo.Trait.NULLABLE));
    }

    @Override
    public String toString() {
        return name + (unique ? " unique " : " ") + columns;
    }
}
