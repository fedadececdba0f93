package io.skiplocked.sql.claim;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.text.Neutral;
import java.util.stream.IntStream;

/** The statements on the lease column of one table of a claim. Their arguments are as in {@link Keys}. */
public final class LeaseStatements {
    /** What {@link #look} says of a token's entry. */
    public static final int NO_ENTRY = 0;

    public static final int EXPIRED = 1;
    public static final int LIVE = 2;

    private final TableStatements statements;
    private final ClaimedTable table;
    private final Keys keys;
    private final Spellings spellings;

    LeaseStatements(TableStatements statements, Keys keys, Spellings spellings) {
        this.statements = statements;
        this.table = statements.table;
        this.keys = keys;
        this.spellings = spellings;
    }

    /**
     * Selects each row's key, its token or 0, the state of its entry, and 1 if it passes the
     * table's own filter. One statement reads them all, so no token is seen without its entry.
     */
    public Sql look(int count, LeaseEntries entries) {
        String token = table.alias + "." + TableInfo.LEASE_COLUMN;
        return spellings.of(
                () -> "SELECT " + keys.portable() + ", COALESCE(" + token + ", 0), COALESCE((SELECT CASE WHEN"
                        + " skiplocked_entry.expires_at < " + entries.now + " THEN 1 ELSE 2 END FROM " + entries.name
                        + " skiplocked_entry WHERE skiplocked_entry.token = " + token + "), 0), "
                        + (table.ownFilter.isEmpty() ? "1" : "CASE WHEN " + table.ownFilter + " THEN 1 ELSE 0 END")
                        + " FROM " + table.from() + " WHERE " + keys.match(count),
                "look",
                statements.keyOffset,
                count);
    }

    /** Writes the token that follows the keys into rows that still have one of the old tokens after it. */
    public Sql swap(int count, int oldTokens) {
        return spellings.of(
                () -> {
                    String old = IntStream.rangeClosed(1, oldTokens)
                            .mapToObj(i -> keys.after(count, i))
                            .collect(joining(", "));
                    // A column that is assigned does not update itself.
                    String still = table.info.columns.stream()
                            .filter(column -> column.is(ColumnInfo.Trait.SELF_UPDATING))
                            .map(column -> ", " + Neutral.name(column.name) + " = " + Neutral.name(column.name))
                            .collect(joining());
                    return "UPDATE " + table.name + " SET " + TableInfo.LEASE_COLUMN + " = NULLIF(CAST("
                            + keys.after(count, 0) + " AS DECIMAL(19)), 0)" + still
                            + " WHERE " + statements.unaliased().match(count)
                            + (oldTokens == 0
                                    ? ""
                                    : " AND COALESCE(" + TableInfo.LEASE_COLUMN + ", 0) IN (" + old + ")");
                },
                "swap",
                statements.keyOffset,
                count,
                oldTokens);
    }

    /** Tries the locks of rows, whatever their values. Where the target cannot skip, this needs a timer. */
    public Sql probe() {
        return spellings.of(
                () -> "SELECT 1 FROM " + spellings.target.byKey(table) + " WHERE " + statements.lockingMatch(1)
                        + spellings.target.tryLockClause(Locking.Strength.NO_KEY),
                "probe",
                statements.keyOffset);
    }

    /** Selects the values of a row that can be compared as text. */
    public Sql values() {
        return spellings.of(
                () -> table.info.columns.stream()
                        .filter(column -> column.type != ValueType.BINARY && !column.typeName.contains("LOB"))
                        .map(column -> Neutral.name(column.name))
                        .collect(joining(", ", "SELECT ", " FROM " + table.from() + " WHERE " + keys.match(1))),
                "values",
                statements.keyOffset);
    }
}
