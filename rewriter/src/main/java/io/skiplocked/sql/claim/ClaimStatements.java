package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Selection;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statements that find and read a claim's rows. Each selects the rows' keys last. Its first
 * argument is a row limit, and the values of {@link #padded} many keys follow.
 */
public final class ClaimStatements implements Step {
    /** The most keys that one statement takes. */
    public static final int MAX_KEYS = 256;

    public final Claim claim;
    /** One for each table of the claim. */
    public final List<TableStatements> tables;

    /** Null unless the claim changes its rows. */
    public final @Nullable ActionStatements action;

    final Target target;
    private final Spellings spellings;
    private final Keys keys;
    private final Sql scan;
    private final boolean hasPlainHead;
    private final boolean hasPlainTop;
    private final @Nullable DueBound due;

    ClaimStatements(Claim claim, Target target, List<Slot> claimSlots) {
        this.claim = claim;
        this.target = target;
        List<Slot> slots = new ArrayList<>(claimSlots);
        List<String> windowLimits =
                claim.windows.stream().map(window -> limit(window.range, slots)).collect(toList());
        this.spellings = new Spellings(target, slots);
        this.keys = new Keys(claim.tables, target, slots.size(), true);
        List<TableStatements> perTable = new ArrayList<>();
        int offset = 0;
        for (ClaimedTable table : claim.tables) {
            TableStatements statements = new TableStatements(claim, table, offset, spellings);
            perTable.add(statements);
            offset += statements.keyWidth();
        }
        this.tables = List.copyOf(perTable);
        this.action = claim.action.changes()
                ? new ActionStatements(claim.action, tables.get(claim.action.table), spellings, keys.width())
                : null;
        this.scan = spellings.spell(scanText(windowLimits));
        this.hasPlainHead = findsHeadPlainly();
        this.hasPlainTop = findsTopPlainly();
        this.due = DueBound.of(claim.selection, slots, scan);
    }

    /** How many keys a statement for so many has room for; the last is repeated. Few shapes result. */
    public static int padded(int keys) {
        return keys <= 16 ? keys : (keys + 7) / 8 * 8;
    }

    public int keyWidth() {
        return keys.width();
    }

    /** How many columns at the end of a row are the driver's own. */
    public int hiddenColumns() {
        return claim.action.kind == Action.Kind.SUMMARIZE ? 0 : keys.width() + claim.action.carried;
    }

    /** The query of a summary, which leaves out so many keys. */
    public Sql summary(int count) {
        return spellings.spell(claim.action.sql.replace(
                Action.NOT_HELD,
                count == 0 ? "1 = 1" : "NOT (CASE WHEN " + keys.match(count) + " THEN 1 ELSE 0 END = 1)"));
    }

    /** Lists candidates in order, without locking. */
    public Sql scan() {
        return scan;
    }

    /** The application's marker that is an upper bound on a column, such as a due time, or 0. */
    public int dueMarker() {
        return due == null ? 0 : due.marker;
    }

    /**
     * The scan for several claims, whose arguments after the limit are the earliest and the latest of
     * their bounds. After its key, a row has 1 if it is due for all of them.
     */
    public Sql scanForAll() {
        return spellings.of(
                () -> {
                    DueBound bound = requireNonNull(due);
                    Selection widest = new Selection(
                            bound.filterUpTo(keys.after(0, 1)), claim.selection.order, claim.selection.range);
                    String dueForAll = "CASE WHEN " + bound.upTo(keys.after(0, 0)) + " THEN 1 ELSE 0 END";
                    return select(keys.portable() + ", " + dueForAll + " AS skiplocked_due", widest, "")
                            + target.limit(keys.limit(), null);
                },
                "all");
    }

    /** Whether {@link #lockHead} can be used. */
    public boolean canLockHead() {
        return hasPlainHead && tables.get(0).canLockFirst() && target.has(Target.Feature.LOCK_OF_TABLES);
    }

    /** Whether {@link #gateHead} can be used. */
    public boolean canGateHead() {
        return hasPlainHead && tables.get(0).namePrefix != null;
    }

    /** A subquery in the scan's filter is not checked again under the lock, even where the recheck does without it. */
    private boolean findsHeadPlainly() {
        return claim.is(Claim.Trait.SELF_CONTAINED)
                && !Lexer.scanNeutral(claim.selection.filter).has("SELECT")
                && claim.windows.isEmpty()
                && claim.locking.onConflict == Locking.OnConflict.SKIP
                && tables.get(0).table.info.key() != null
                && requireNonNull(tables.get(0).table.info.key()).columns.stream()
                        .noneMatch(column -> column.type == ValueType.TIME);
    }

    /**
     * Selects the key of the first row whose named lock is free, and 1 if it could then take that lock.
     * Its second argument is what the table's names begin with.
     */
    public Sql gateHead() {
        return spellings.of(
                () -> {
                    String free =
                            NamedLocks.isFree(keys.after(0, 0), keys.stored().get(0));
                    // The limit is in a derived table, so that no plan can try more than one name.
                    return "SELECT " + Keys.LABEL + "0, "
                            + NamedLocks.attemptNoting(keys.after(0, 0), Keys.LABEL + 0) + " FROM ("
                            + select(keys.portable(), claim.selection, free) + target.limit("1", null)
                            + ") skiplocked_head";
                },
                "gate");
    }

    /**
     * Finds, locks and reads the first free rows. InnoDB would keep locks on the index entries that
     * it skips and the rows that it sorts, so it joins a scan of as many rows as the second argument says.
     */
    public Sql lockHead() {
        return spellings.of(
                () -> (target.has(Target.Feature.INNODB)
                                ? headByKey(tables.get(0).table)
                                : select(selectList(), qualified(claim.selection), ""))
                        + target.limit(keys.limit(), null)
                        + target.tryLockClause(claim.locking.strength),
                "head");
    }

    /** A subquery with a random value would be worked out again for each row of the table. */
    private boolean findsTopPlainly() {
        Tokens choice = Lexer.scanNeutral(claim.selection.filter + " " + claim.selection.order);
        return canLockHead()
                && target.has(Target.Feature.INNODB)
                && keys.width() == 1
                && claim.is(Claim.Trait.SHAREABLE)
                && Stream.of("RAND", "UUID").noneMatch(choice::has);
    }

    /** Whether {@link #lockTop} can be used. */
    public boolean canLockTop() {
        return hasPlainTop;
    }

    /** Locks and reads the first eligible row, or none if that is held. It spares InnoDB the temporary table of {@link #lockHead}. */
    public Sql lockTop() {
        return spellings.of(
                () -> "SELECT " + selectList() + " FROM " + target.byKey(tables.get(0).table) + " WHERE "
                        + keys.stored().get(0) + " = (" + select(keys.stored().get(0), claim.selection, "")
                        + target.limit("1", null) + ")" + Spellings.andChecked(claim.recheck)
                        + target.tryLockClause(claim.locking.strength),
                "top");
    }

    /** A bare name in ORDER BY would be taken for a label of the select list. */
    private Selection qualified(Selection selection) {
        ClaimedTable table = claim.tables.get(0);
        List<Tokens> terms = Lexer.scanNeutral(selection.order).split(",");
        for (Tokens term : terms) {
            int first = 0;
            while (term.at(first, "(")) {
                first++;
            }
            Token name = term.get(first);
            if (name.isIdentifier()
                    && table.info.column(name.identifier()) != null
                    && !term.get(first + 1).isAny(Set.of(".", "("))) {
                term.replace(first, first + 1, table.alias + "." + name);
            }
        }
        return new Selection(
                selection.filter, terms.stream().map(Tokens::toString).collect(joining(", ")), selection.range);
    }

    private String headByKey(ClaimedTable table) {
        List<String> stored = keys.stored();
        String match = IntStream.range(0, stored.size())
                .mapToObj(part -> stored.get(part) + " = skiplocked_head." + Keys.LABEL + part)
                .collect(joining(" AND "));
        return "SELECT " + selectList() + " FROM (" + select(labelled(stored), claim.selection, "")
                + target.limit(keys.after(0, 0), null) + ") skiplocked_head STRAIGHT_JOIN " + target.byKey(table)
                + " WHERE " + match + Spellings.andChecked(claim.recheck);
    }

    private static String labelled(List<String> keyParts) {
        return IntStream.range(0, keyParts.size())
                .mapToObj(part -> keyParts.get(part) + " AS " + Keys.LABEL + part)
                .collect(joining(", "));
    }

    /** Selects those of the candidates that are still eligible, without locking. */
    public Sql check(int count) {
        return spellings.of(() -> byKey(keys.portable(), from(), count), "check", count);
    }

    /** Reads rows that are locked, if they are still eligible. */
    public Sql read(int count) {
        return spellings.of(() -> byKey(selectList(), from(), count), "read", count);
    }

    /** The same for a transaction on an InnoDB snapshot, in which only a locking read is current. */
    public Sql readPastSnapshot(int count) {
        return spellings.of(
                () -> byKey(selectList(), from(table -> table.current(count, keys.width())), count), "current", count);
    }

    /** Reads one row again, whatever has been done to it. */
    public Sql reread() {
        return spellings.of(() -> "SELECT " + selectList() + " FROM " + from() + " WHERE " + keys.match(1), "reread");
    }

    /** Selects no rows, for the sake of their metadata. */
    public Sql columns() {
        if (claim.action.kind == Action.Kind.SUMMARIZE) {
            return summary(0);
        }
        return spellings.of(() -> "SELECT " + selectList() + " FROM " + from() + " WHERE 1 = 0", "columns");
    }

    @Override
    public List<String> describe() {
        return Outline.of(this).values().stream()
                .map(statement -> statement.text)
                .collect(toList());
    }

    private String selectList() {
        return claim.columns + ", " + keys.portable();
    }

    private String byKey(String selectList, String from, int count) {
        return "SELECT " + selectList + " FROM " + from + " WHERE " + keys.match(count)
                + Spellings.andChecked(claim.recheck);
    }

    private String from() {
        return from(statements -> statements.table.from());
    }

    private String from(java.util.function.Function<TableStatements, String> naming) {
        String from = claim.from;
        for (int i = 0; i < tables.size(); i++) {
            from = from.replace(Claim.placeholder(i), naming.apply(tables.get(i)));
        }
        return from;
    }

    /** Each window narrows the next. The last is the scan itself, unless the claim narrows or sorts it. */
    private String scanText(List<String> windowLimits) {
        String picked = "";
        List<String> stored = keys.stored();
        for (int i = 0; i < claim.windows.size(); i++) {
            Selection window = claim.windows.get(i);
            if (i == claim.windows.size() - 1
                    && window.filter.equals(claim.selection.filter)
                    && window.order.equals(claim.selection.order)) {
                return select(keys.portable(), window, picked) + windowLimits.get(i);
            }
            picked = "(" + Nodes.commas(stored) + ") IN (SELECT * FROM (" + select(labelled(stored), window, picked)
                    + windowLimits.get(i) + ") skiplocked_window)";
        }
        return select(keys.portable(), claim.selection, picked) + target.limit(keys.limit(), null);
    }

    private String select(String columns, Selection selection, String picked) {
        String filter = picked.isEmpty() || selection.filter.isEmpty()
                ? picked + selection.filter
                : picked + " AND (" + selection.filter + ")";
        return "SELECT " + columns + " FROM " + from() + Nodes.clause("WHERE", filter)
                + Nodes.clause("ORDER BY", selection.order.isEmpty() ? keyOrder() : selection.order);
    }

    /** A table without a key has no order but that of its storage. */
    private String keyOrder() {
        return claim.tables.stream().anyMatch(table -> table.info.key() == null) ? "" : Nodes.commas(keys.stored());
    }

    private String limit(Range range, List<Slot> slots) {
        return target.limit(count(range.count, slots), range.offset.is(0) ? null : count(range.offset, slots));
    }

    private static String count(Amount amount, List<Slot> slots) {
        slots.add(Slot.ofAmount(amount));
        return "?" + slots.size();
    }
}
