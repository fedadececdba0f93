package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Selection;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.tree.Nodes;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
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

    public final HeadStatements head;

    final Target target;
    private final Spellings spellings;
    private final Keys keys;
    private final Sql scan;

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
        this.head = new HeadStatements(this, keys, spellings);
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
    public int hiddenColumns(ResultSetMetaData row) throws SQLException {
        if (claim.action.kind == Action.Kind.SUMMARIZE) {
            return 0;
        }
        boolean walked = !head.walks.isEmpty()
                && row.getColumnLabel(row.getColumnCount() - keys.width()).equals(WalkStatements.CLEAN);
        return claim.action.carried + (walked ? 1 : 0) + keys.width();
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

    String selectList() {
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
            picked = "(" + Nodes.commas(stored) + ") IN (SELECT * FROM ("
                    + select(Keys.labelled(stored), window, picked) + windowLimits.get(i) + ") skiplocked_window)";
        }
        return select(keys.portable(), claim.selection, picked) + target.limit(keys.limit(), null);
    }

    private String select(String columns, Selection selection, String picked) {
        return "SELECT " + columns + fromOn(selection, picked);
    }

    /** All of a scan that follows its select list, but for a limit. */
    String fromOn(Selection selection, String picked) {
        String filter = picked.isEmpty() || selection.filter.isEmpty()
                ? picked + selection.filter
                : picked + " AND (" + selection.filter + ")";
        return " FROM " + from() + Nodes.clause("WHERE", filter)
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
