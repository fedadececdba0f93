package io.skiplocked.sql.claim;

import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Selection;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.rule.CommonTables;
import io.skiplocked.sql.rule.Rules;
import io.skiplocked.sql.source.LockRequest;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.UserVariable;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** Reads a query and its lock clause into a {@link Claim}. */
public final class ClaimReader {
    /** Functions that give every session the same answer at the same moment. */
    private static final Set<String> SESSION_FREE = Set.of(
            "ABS",
            "CEIL",
            "CEILING",
            "COALESCE",
            "CONCAT",
            "COUNT",
            "CURRENT_TIMESTAMP",
            "FLOOR",
            "GREATEST",
            "IFNULL",
            "LEAST",
            "LENGTH",
            "LOWER",
            "MAX",
            "MIN",
            "MOD",
            "NULLIF",
            "POWER",
            "ROUND",
            "SUM",
            "UPPER");

    private final Translation translation;
    private final Scope root;
    private final boolean windowsAreLimits;
    private final Set<Claim.Trait> traits = EnumSet.noneOf(Claim.Trait.class);

    public ClaimReader(Translation translation, boolean windowsAreLimits) {
        this.translation = translation;
        this.root = new Scope(translation);
        this.windowsAreLimits = windowsAreLimits;
    }

    /** Reads a statement whose names are resolved. The map gives the block of each lock clause. */
    public Step read(Statement statement, Map<Object, LockRequest> locks) throws SQLException {
        if (locks.size() > 1) {
            throw Refusal.inClaim("lock clauses in several query blocks", "Use one statement for each");
        }
        CommonTables.inline(statement, translation);
        Select query = statement instanceof Select ? Nodes.bare((Select) statement) : null;
        LockRequest request = locks.values().iterator().next();
        if (query == null || (query instanceof PlainSelect && !locks.containsKey(query))) {
            throw Refusal.inClaim("its lock clause inside a subquery", "Put the clause on the outer SELECT");
        }
        Claim claim = claim(
                Block.of(query, root, windowsAreLimits && request.locking.onConflict == Locking.OnConflict.SKIP),
                request);
        return new ClaimStatements(claim, translation.target, translation.slots());
    }

    private Claim claim(Block block, LockRequest request) throws SQLException {
        List<Expression> recheck = recheck(block, request);
        if (!block.windows.isEmpty()
                || Subselection.picksFirst(
                        List.of(block.select.getFromItem(), Nodes.orEmpty(block.select.getJoins())))) {
            traits.add(Claim.Trait.PICKS_FIRST);
        }
        List<Selection> windows = new ArrayList<>();
        for (Block.Window window : block.windows) {
            windows.add(selection(translate(block.query("1", window.filter, window.order)), window.range));
        }
        PlainSelect scan = translate(block.query("1", block.filter, block.order));
        if (!traits.contains(Claim.Trait.PICKS_FIRST) && isSessionFree(scan)) {
            traits.add(Claim.Trait.SHAREABLE);
        }
        PlainSelect read = translate(block.query(Nodes.commas(block.select.getSelectItems()), recheck, List.of()));
        ClaimTables tables = new ClaimTables(read, root.enter(read), request);
        if (root.enter(read).relations().size() == 1
                && !Nodes.hasSubquery(Arrays.asList(read.getSelectItems(), read.getWhere()))) {
            traits.add(Claim.Trait.SELF_CONTAINED);
        }
        return new Claim(
                tables.claimed(),
                tables.columns(),
                tables.origins(),
                tables.from(),
                windows,
                selection(scan, block.range),
                Objects.toString(read.getWhere(), ""),
                request.locking,
                traits);
    }

    /** The block's filter as it is checked under the lock. */
    private List<Expression> recheck(Block block, LockRequest request) throws SQLException {
        boolean unlocked = windowsAreLimits && request.locking.onConflict == Locking.OnConflict.SKIP;
        List<Expression> recheck = new ArrayList<>();
        for (Expression condition : List.copyOf(block.filter)) {
            Subselection subselection = Subselection.of(condition, block.scope(), unlocked);
            boolean picksFirst = Subselection.picksFirst(condition);
            if (subselection != null && unlocked && picksFirst && subselection.comparesKeys()) {
                recheck.addAll(moveOut(subselection, condition, block));
                continue;
            }
            recheck.addAll(subselection == null ? List.of(condition) : subselection.withoutLimits());
            if (picksFirst) {
                traits.add(Claim.Trait.PICKS_FIRST);
            }
        }
        return recheck;
    }

    /** Makes a subquery's filter, order and limit the claim's own. */
    private static List<Expression> moveOut(Subselection subselection, Expression condition, Block block)
            throws SQLException {
        Block inner = subselection.inner;
        if (!subselection.movesOut() || !inner.windows.isEmpty() || !inner.range.offset.is(0)) {
            throw Refusal.inClaim(
                    "a join or an offset in its limiting subquery under skiplocked.rownum=unlocked",
                    "Move the conditions and the limit into the outer query");
        }
        List<Expression> conditions = subselection.withoutLimits();
        block.filter.remove(condition);
        block.filter.addAll(conditions);
        block.range = new Range(block.range.count.min(inner.range.count), block.range.offset);
        if (!inner.order.isEmpty()) {
            block.sortBy(inner.order);
        }
        return conditions;
    }

    private PlainSelect translate(String query) throws SQLException {
        return Rules.translate(Parser.select(query), translation);
    }

    private static Selection selection(PlainSelect query, Range range) {
        return new Selection(
                Objects.toString(query.getWhere(), ""), Nodes.commas(Nodes.orEmpty(query.getOrderByElements())), range);
    }

    private boolean isSessionFree(PlainSelect scan) throws SQLException {
        for (Table table : Trees.find(scan, Table.class)) {
            TableInfo info = translation.table(table.getSchemaName(), table.getName());
            if (info == null || info.is(TableInfo.Trait.PER_SESSION) || info.is(TableInfo.Trait.VIEW)) {
                return false;
            }
        }
        return Trees.find(scan, UserVariable.class).isEmpty()
                && Trees.find(scan, Function.class).stream().map(Nodes::name).allMatch(SESSION_FREE::contains);
    }
}
