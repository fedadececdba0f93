package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Selection;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * MySQL's own SKIP LOCKED along an index. It locks an entry before the entry's row, and keeps that
 * lock if it then skips the row, which would make the row's holder wait. A condition that is pushed
 * down to the index runs between the two locks, so counting there reveals such a stray lock.
 */
public final class WalkStatements {
    /** The entries that have been locked since the last row was returned. */
    private static final String ENTRIES = "@skiplocked_entries";

    private static final String ENTRY = "skiplocked_entry";

    /** The label of a column that both statements select just before the key. */
    public static final String CLEAN = "skiplocked_clean";

    /** The index alone filters and sorts, and the count is pushed down to it. */
    private static final Pattern SAFE_WALK = Pattern.compile(
            "-> Limit: .*\\n *-> Index (?:lookup|range scan) on .*with index condition: .*" + ENTRIES + ".*\\n?");

    private final IndexInfo index;
    private final Claim claim;
    private final TableStatements byKey;
    private final ClaimedTable table;
    private final Spellings spellings;
    private final Keys keys;
    private final Selection selection;

    private WalkStatements(
            IndexInfo index, ClaimStatements statements, Selection selection, Keys keys, Spellings spellings) {
        this.index = index;
        this.claim = statements.claim;
        this.byKey = statements.tables.get(0);
        this.table = byKey.table;
        this.selection = selection;
        this.keys = keys;
        this.spellings = spellings;
    }

    /** The walks that may suit a claim. After some operators, a bound value could change a plan that has been checked. */
    static List<WalkStatements> of(ClaimStatements statements, Selection selection, Keys keys, Spellings spellings) {
        Tokens filter = Lexer.scanNeutral(selection.filter);
        if (Stream.of("OR", "XOR", "NOT", "LIKE").anyMatch(filter::has) || selection.order.isEmpty()) {
            return List.of();
        }
        return statements.tables.get(0).table.info.indexes.stream()
                .filter(index -> !index.unique)
                .map(index -> new WalkStatements(index, statements, selection, keys, spellings))
                .collect(toList());
    }

    /** Locks and reads the first free rows. A row that comes after a stray lock is not {@link #CLEAN}. */
    public Sql walk() {
        return spellings.of(this::walkText, "walk", index);
    }

    /** Locks and reads rows by key, and then locks their entries, so that other walks pass them without a stray lock. */
    public Sql pin(int count) {
        return spellings.of(() -> pinText(count), "pin", index, count);
    }

    /** Selects the plan of {@link #walk}, for {@link #isSafe}. */
    public Sql explainWalk() {
        return explain(walkText());
    }

    /** Selects the plan of {@link #pin} for one key, for {@link #isSafe}. */
    public Sql explainPin() {
        return explain(pinText(1));
    }

    /** Whether statements with these plans lock no entry that goes uncounted, and no row that they do not return. */
    public boolean isSafe(String walkPlan, String pinPlan) {
        // A lookup uses an index's columns from the left, so one that uses the last finds a single entry.
        Pattern safePin =
                Pattern.compile("[Ii]ndex lookup on " + ENTRY + " .*[( ]" + Pattern.quote(lastEntryColumn()) + "=");
        return SAFE_WALK.matcher(walkPlan).matches() && safePin.matcher(pinPlan).find();
    }

    private Sql explain(String query) {
        return spellings.spell("EXPLAIN FORMAT=TREE " + query);
    }

    private String walkText() {
        // Only a condition that uses a column is pushed down, and the lookup may leave nothing of the filter.
        String column = table.alias + "." + Neutral.name(lastEntryColumn());
        String counted = "(" + ENTRIES + " := IFNULL(" + ENTRIES + ", 0) + (" + column + " <=> " + column + "))";
        return select(ENTRIES + " = 1 + (" + ENTRIES + " := 0)" + uncovered()) + " FROM "
                + table.from() + forced() + " WHERE "
                + (selection.filter.isEmpty() ? "" : "(" + selection.filter + ") AND ") + counted
                + " ORDER BY " + selection.order + spellings.target.limit(keys.limit(), null) + tryLock();
    }

    /** Nothing is pushed down to an index that has every column that a statement uses. This condition uses one more. */
    private String uncovered() {
        Set<ColumnInfo> covered = entryColumns();
        for (Token token : Lexer.scanNeutral(claim.columns)) {
            ColumnInfo column = token.isIdentifier() ? table.info.column(token.identifier()) : null;
            if (column != null && !covered.contains(column)) {
                return "";
            }
        }
        return byKey.andUsingOneBeyond(covered);
    }

    private Set<ColumnInfo> entryColumns() {
        Set<ColumnInfo> columns = new LinkedHashSet<>(index.columns);
        columns.addAll(requireNonNull(table.info.key()).columns);
        return columns;
    }

    private String lastEntryColumn() {
        return entryColumns().stream().reduce((first, second) -> second).orElseThrow().name;
    }

    private String pinText(int count) {
        String sameEntry = entryColumns().stream()
                .map(column -> Neutral.name(column.name))
                .map(column -> ENTRY + "." + column + " <=> " + table.alias + "." + column)
                .collect(joining(" AND "));
        return select("(SELECT 1 FROM " + table.name + " " + ENTRY + forced() + " WHERE " + sameEntry + tryLock() + ")")
                + " FROM " + spellings.target.byKey(table) + " WHERE " + byKey.lockingMatch(count)
                + Spellings.andChecked(table.ownFilter) + tryLock();
    }

    private String select(String clean) {
        return "SELECT " + claim.columns + ", " + clean + " AS " + CLEAN + ", " + keys.portable();
    }

    private String forced() {
        return " FORCE INDEX (" + Neutral.name(index.name) + ")";
    }

    private String tryLock() {
        return spellings.target.tryLockClause(claim.locking.strength);
    }
}
