package io.skiplocked.sql.claim;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that change a claim's rows once they are locked. The carried values follow the keys. */
public final class ActionStatements {
    public final Action action;
    public final TableStatements table;

    private final Spellings spellings;
    private final Target target;
    private final Keys keys;
    private final ClaimedTable claimed;
    private final int claimKeyWidth;

    ActionStatements(Action action, TableStatements table, Spellings spellings, int claimKeyWidth) {
        this.action = action;
        this.table = table;
        this.spellings = spellings;
        this.target = spellings.target;
        this.claimed = table.table;
        this.keys = new Keys(List.of(claimed), target, spellings.slots.size(), true);
        this.claimKeyWidth = claimKeyWidth;
    }

    /** Whether each row needs statements of its own. */
    public boolean isRowByRow() {
        return action.carried > 0 || table.takesOneKey || !table.hasStableKey() || usesSequence();
    }

    /** Whether {@link #change} selects the row's new key. */
    public boolean returnsKey() {
        return !table.hasStableKey() && !action.newColumns.isEmpty();
    }

    /** The index that a DELETE needs where the table has no key, or null if it needs none. */
    public @Nullable IndexInfo deletingIndex() {
        return action.kind == Action.Kind.DELETE && byValues() ? claimed.info.indexes.get(0) : null;
    }

    /** Selects a row's values in that index. They follow the key of {@link #change}. */
    public Sql indexed(IndexInfo index) {
        return spellings.of(
                () -> index.columns.stream()
                        .map(column -> target.keyPart(column, Neutral.name(column.name)).portable)
                        .collect(joining(", ", "SELECT ", " FROM " + claimed.from() + " WHERE " + keys.match(1))),
                "indexed");
    }

    public Sql change(int count) {
        IndexInfo index = deletingIndex();
        if (action.kind == Action.Kind.DELETE && index == null) {
            return table.delete(count);
        }
        return spellings.of(() -> index == null ? update(count) : deleteThrough(index), "change", count);
    }

    /** Reads the outputs that need new values. The rows have the shape of the first read's, and this table's key first. */
    public Sql readBack(int count) {
        String filler = ", 0".repeat(claimKeyWidth - keys.width());
        return spellings.of(
                () -> "SELECT " + bind(action.newColumns, count) + filler + ", " + keys.portable() + " FROM "
                        + claimed.from() + " WHERE " + keys.match(count),
                "back",
                count);
    }

    private boolean usesSequence() {
        return change(1).slots.stream().anyMatch(Slot::differsByRow);
    }

    /** Rows that are exact duplicates share a digest, and each stands for one job. */
    private String update(int count) {
        String from = target.has(Target.Feature.INNODB)
                ? target.byKey(claimed)
                : claimed.name + (claimed.name.equals(claimed.alias) ? "" : " AS " + claimed.alias);
        return "UPDATE " + from + " SET " + bind(action.sql, count) + " WHERE " + keys.match(count)
                + (byValues() ? " LIMIT 1" : "") + (returnsKey() ? " RETURNING " + keys.portable() : "");
    }

    private String deleteThrough(IndexInfo index) {
        String values = IntStream.range(0, index.columns.size())
                .mapToObj(i -> Neutral.name(index.columns.get(i).name) + " <=> " + keys.after(1, i) + " AND ")
                .collect(joining());
        return "DELETE FROM " + claimed.name + " WHERE " + values
                + table.unaliased().match(1) + " LIMIT 1";
    }

    private boolean byValues() {
        return claimed.info.key() == null && target.has(Target.Feature.INNODB);
    }

    private String bind(String sql, int count) {
        String bound = sql;
        for (int i = 0; i < action.carried; i++) {
            bound = bound.replace(Action.placeholder(i), keys.after(count, i));
        }
        return bound;
    }
}
