package io.skiplocked.sql.claim;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that lock or change rows of one table of a claim, by that table's own key. */
public final class TableStatements {
    /** The user variable that {@link #touch} sets. */
    public static final String TOUCHED = "@skiplocked_touched";

    /** How long the first try under a timer waits for a row. */
    public static final int FIRST_TRY_MILLIS = 2;

    public final ClaimedTable table;
    /** Where this table's part of a candidate's key begins. */
    public final int keyOffset;

    /** Whether a statement that locks must name one key at a time, since its index holds every column. */
    public final boolean takesOneKey;
    /** 62 bits that every process works out alike from the table's name. */
    public final long digest;

    /** What comes before the key in the named lock of a row, or null if that has a digest of the key instead. */
    public final @Nullable String namePrefix;

    /**
     * InnoDB scans a small table's whole index, held rows and all, if that has every column that
     * a statement uses. This condition uses one more.
     */
    private final String uncovered;

    private final Claim claim;
    private final Spellings spellings;
    private final Target target;
    private final Keys keys;

    TableStatements(Claim claim, ClaimedTable table, int keyOffset, Spellings spellings) {
        this.claim = claim;
        this.table = table;
        this.keyOffset = keyOffset;
        this.spellings = spellings;
        this.target = spellings.target;
        IndexInfo key = table.info.key();
        boolean ranges = key != null && target.has(Target.Feature.INNODB);

        byte[] name = table.info.qualifiedName().getBytes(StandardCharsets.UTF_8);
        this.digest = UUID.nameUUIDFromBytes(name).getLeastSignificantBits() >>> 2;
        this.namePrefix = ranges && NamedLocks.areNumbered(table.info) ? NamedLocks.numberedPrefix(digest) : null;
        List<ColumnInfo> covered = new ArrayList<>(key == null ? List.of() : key.columns);
        covered.addAll(key == null ? List.of() : table.info.indexes.get(0).columns);
        this.uncovered = ranges ? andUsingOneBeyond(covered) : "";
        this.takesOneKey = ranges && uncovered.isEmpty();
        this.keys = new Keys(List.of(table), target, spellings.slots.size(), !takesOneKey);
    }

    /** A condition that always holds, but uses a column that is not among these. Empty if there is none. */
    String andUsingOneBeyond(Collection<ColumnInfo> covered) {
        return table.info.columns.stream()
                .filter(column -> !covered.contains(column))
                .min(Comparator.comparing(column -> column.type != ValueType.INTEGER))
                .map(column -> " AND CASE WHEN " + table.alias + "." + Neutral.name(column.name)
                        + " IS NULL THEN 1 ELSE 1 END = 1")
                .orElse("");
    }

    /** Matches keys in a statement that locks. */
    String lockingMatch(int count) {
        return keys.match(count) + uncovered;
    }

    public int keyWidth() {
        return keys.width();
    }

    public LeaseStatements lease() {
        return new LeaseStatements(this, keys, spellings);
    }

    /** Whether a row keeps its key when it is updated. */
    public boolean hasStableKey() {
        return table.info.key() != null
                || !(target.has(Target.Feature.MOVING_ROW_IDS) || target.has(Target.Feature.INNODB));
    }

    /** Selects the rows that pass the table's own filter, without locking. */
    public Sql check(int count) {
        return spellings.of(() -> select(false, table.from(), count), "check", keyOffset, count);
    }

    /**
     * Locks the rows that pass the table's own filter. It skips held rows where the target can, and
     * otherwise waits, so it must then run under a timer.
     */
    public Sql lock(int count, boolean withColumns) {
        return spellings.of(
                () -> select(withColumns, target.byKey(table), count) + tryLock(),
                "lock",
                keyOffset,
                count,
                withColumns);
    }

    /** The first try at a row's lock. */
    Sql describeLock(boolean withColumns) {
        if (target.rowLocks != Target.RowLocks.TIMED) {
            return lock(1, withColumns);
        }
        return table.info.key() == null ? touch() : lockTimed(1, withColumns, FIRST_TRY_MILLIS);
    }

    /** {@link #lock} under a timer. */
    public Sql lockTimed(int count, boolean withColumns, int millis) {
        return spellings.timed(lock(count, withColumns), millis);
    }

    /** Whether {@link #lockWithName} can be used. */
    public boolean canLockWithName() {
        return target.has(Target.Feature.CONSTANT_NAMED_LOCKS) && table.info.key() != null;
    }

    /** The first try at one row, made only if its named lock can be taken. Its name and its block's follow the key. */
    public Sql lockWithName(boolean withColumns) {
        Sql untimed = spellings.of(
                () -> select(withColumns, target.byKey(table), 1) + " AND "
                        + NamedLocks.attemptRow(keys.after(1, 0), keys.after(1, 1)) + tryLock(),
                "named",
                keyOffset,
                withColumns);
        return spellings.timed(untimed, FIRST_TRY_MILLIS);
    }

    /** Locks rows, waiting for them as the server does. */
    public Sql await(int count) {
        return spellings.of(() -> select(false, target.byKey(table), count) + lockClause(), "await", keyOffset, count);
    }

    /** Whether {@link #lockFirst} can be used. MySQL cannot name a temporary table twice in a statement. */
    public boolean canLockFirst() {
        return target.rowLocks == Target.RowLocks.SKIP_LOCKED
                && (target.has(Target.Feature.LOCKS_AFTER_SORTING)
                        || (target.has(Target.Feature.INNODB)
                                && table.info.key() != null
                                && !table.info.is(TableInfo.Trait.PER_SESSION)));
    }

    /**
     * Locks the first free rows, in the order of the keys given, up to the limit and no further.
     * With {@code readsAreCurrent} it may look at rows before it locks them.
     */
    public Sql lockFirst(int count, boolean withColumns, boolean readsAreCurrent) {
        return spellings.of(
                () -> (target.has(Target.Feature.INNODB)
                                ? inGivenOrder(count, withColumns, readsAreCurrent)
                                : select(withColumns, table.from(), count) + " ORDER BY " + keys.position(count))
                        + target.limit(keys.limit(), null)
                        + tryLock(),
                "first",
                keyOffset,
                count,
                withColumns,
                readsAreCurrent);
    }

    /**
     * InnoDB locks every row that it sorts, so a join supplies the order instead. A join keeps the
     * last row that it looks up even if the filter fails, so an unlocked look comes first.
     */
    private String inGivenOrder(int count, boolean withColumns, boolean looksFirst) {
        String positions = IntStream.range(1, count)
                .mapToObj(position -> " UNION ALL SELECT " + position)
                .collect(joining("", "(SELECT 0 AS skiplocked_position", ") skiplocked_order"));
        String filter = Spellings.andChecked(table.ownFilter);
        String match = keys.matchAt("skiplocked_position", count);
        return "SELECT " + selectList(withColumns) + " FROM " + positions + " STRAIGHT_JOIN " + target.byKey(table)
                + " WHERE "
                + (looksFirst && !filter.isEmpty()
                        ? keys.matchFound(" FROM " + target.byKey(table) + " WHERE " + match + filter)
                        : match)
                + filter;
    }

    /**
     * Locks a row of an InnoDB table without a key. Unlike a locking read, an UPDATE does not wait
     * for the other rows that it passes. The argument after the key goes to {@link #TOUCHED}.
     */
    public Sql touch() {
        ColumnInfo column = table.info.columns.stream()
                .filter(each -> !each.is(ColumnInfo.Trait.GENERATED))
                .findFirst()
                .orElseThrow();
        String name = table.alias + "." + Neutral.name(column.name);
        return spellings.of(
                () -> "UPDATE " + target.byKey(table) + " SET " + name + " = IF((" + TOUCHED + " := " + keys.after(1, 0)
                        + ") > 0, " + name + ", " + name + ") WHERE "
                        + (table.ownFilter.isEmpty() ? "" : "(" + table.ownFilter + ") AND ") + keys.match(1),
                "touch",
                keyOffset);
    }

    /** Reads a row, which makes the storage engine a party to the transaction. */
    public Sql enlist() {
        return spellings.of(() -> "SELECT 1 FROM " + table.name + target.limit("1", null), "enlist", keyOffset);
    }

    /** Selects the key of one row, if there still is one. */
    public Sql find() {
        return spellings.of(
                () -> "SELECT " + keys.portable() + " FROM " + table.from() + " WHERE " + keys.match(1),
                "find",
                keyOffset);
    }

    /** Sets columns of one row to the arguments that follow its key. */
    public Sql update(List<ColumnInfo> columns) {
        String assignments = IntStream.range(0, columns.size())
                .mapToObj(i -> Neutral.name(columns.get(i).name) + " = " + keys.after(1, i))
                .collect(joining(", "));
        return spellings.spell("UPDATE " + table.name + " SET " + assignments + " WHERE "
                + unaliased().match(1));
    }

    /** Deletes rows. InnoDB must go by the key, since a scan of a small table would wait for held rows. */
    public Sql delete(int count) {
        return spellings.of(
                () -> target.has(Target.Feature.INNODB) && table.info.key() != null
                        ? "DELETE " + table.alias + " FROM " + target.byKey(table) + " WHERE " + lockingMatch(count)
                        : "DELETE FROM " + table.name + " WHERE " + unaliased().match(count),
                "delete",
                keyOffset,
                count);
    }

    /** The table as an inline view of its locked rows, for keys of the whole claim. */
    String current(int count, int claimKeyWidth) {
        if (!table.locked) {
            return table.from();
        }
        return "(SELECT * FROM " + target.byKey(table) + " WHERE " + keys.match(count, claimKeyWidth, keyOffset)
                + lockClause() + ") " + table.alias;
    }

    /** Targets disagree on aliases in UPDATE and DELETE, but all take the table's own name. */
    Keys unaliased() {
        return new Keys(
                List.of(new ClaimedTable(table.info, table.name, table.name, "", true, false)),
                target,
                spellings.slots.size(),
                true);
    }

    private String select(boolean withColumns, String from, int count) {
        return "SELECT " + selectList(withColumns) + " FROM " + from + " WHERE " + lockingMatch(count)
                + Spellings.andChecked(table.ownFilter);
    }

    private String selectList(boolean withColumns) {
        return (withColumns ? claim.columns + ", " : "") + keys.portable();
    }

    private String lockClause() {
        return target.lockClause(claim.locking.strength);
    }

    private String tryLock() {
        return target.tryLockClause(claim.locking.strength);
    }
}
