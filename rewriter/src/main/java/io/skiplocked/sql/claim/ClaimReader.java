package io.skiplocked.sql.claim;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Action;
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
import io.skiplocked.sql.tree.ValueTypes;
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
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Reads a statement and the clauses that were lifted out of it into a {@link Claim}. */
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
    private final Map<Object, LockRequest> locks;
    private final LockRequest request;
    private final boolean rownumIsLimit;
    private final Set<Claim.Trait> traits = EnumSet.noneOf(Claim.Trait.class);

    /** The map gives what each query block or change asks for. */
    public ClaimReader(Translation translation, Map<Object, LockRequest> locks, boolean rownumCountsUnlocked) {
        this.translation = translation;
        this.root = new Scope(translation);
        this.locks = locks;
        this.request = locks.values().stream().reduce(LockRequest::and).orElseThrow();
        this.rownumIsLimit = rownumCountsUnlocked && request.locking.onConflict == Locking.OnConflict.SKIP;
        traits.addAll(request.traits);
    }

    public Step read(Statement statement) throws SQLException {
        Change change = Change.of(statement, root);
        if (change == null && !(statement instanceof Select)) {
            throw Refusal.inClaim(
                    "an INSERT or MERGE around it", "Claim the rows first, then insert them in the same transaction");
        }
        if (change != null) {
            translation.goRowByRow();
        }
        Select query = change == null ? (Select) statement : change.query;
        CommonTables.inline(query, translation);
        Rules.resolveNames(query, translation);
        boolean outermost = locks.containsKey(Nodes.bare(query));
        if (change == null && Summaries.isNeeded(query, request, outermost && locks.size() == 1)) {
            return statements(summary(query));
        }
        boolean fed = change != null || !outermost;
        Block block = Block.of(query, root, fed || rownumIsLimit);
        Feeding.merge(
                block,
                node -> Trees.find(node, PlainSelect.class).stream().anyMatch(locks::containsKey)
                        || ((change != null || rownumIsLimit) && Subselection.picksFirst(node)));
        for (Object locked : locks.keySet()) {
            if (!block.merged.contains(locked)
                    && !locked.equals(statement)
                    && (change == null || !locked.equals(change.statement))) {
                throw Refusal.inClaim(
                        "a lock clause in a subquery whose rows are not the statement's own",
                        "Compare the table's whole key with the subquery, or put the clause on the outer query");
            }
        }
        return statements(claim(block, change, Action.READ));
    }

    private Step statements(Claim claim) throws SQLException {
        if (claim.is(Claim.Trait.STREAM) && claim.is(Claim.Trait.PICKS_FIRST)) {
            throw Refusal.inClaim("a limited subquery in a stream", "Leave the limit out");
        }
        if (claim.is(Claim.Trait.STREAM) && !claim.action.returnsRows()) {
            throw Refusal.inClaim(
                    "a stream that nothing reads",
                    "Select from the change: SELECT * FROM (DELETE FROM STREAM(t)) AS t");
        }
        return new ClaimStatements(claim, translation.target, translation.slots());
    }

    private Claim summary(Select query) throws SQLException {
        Select rows = Summaries.leaveOutHeld(query, locks, root);
        return claim(
                Block.of(rows, root, false),
                null,
                Action.summary(Rules.translate(query, translation).toString()));
    }

    private Claim claim(Block block, @Nullable Change change, Action reading) throws SQLException {
        List<Expression> recheck = recheck(block);
        if (!block.windows.isEmpty()
                || Subselection.picksFirst(
                        List.of(block.select.getFromItem(), Nodes.orEmpty(block.select.getJoins())))) {
            traits.add(Claim.Trait.PICKS_FIRST);
        }
        List<Selection> windows = new ArrayList<>();
        for (Block.Window window : block.windows) {
            windows.add(selection(translate(block.query("1", window.filter, window.order)), window.range));
        }
        PlainSelect scan = translate(block.query("1", block.filter, withoutVersions(block.order)));
        if (!traits.contains(Claim.Trait.PICKS_FIRST) && isSessionFree(scan)) {
            traits.add(Claim.Trait.SHAREABLE);
        }
        PlainSelect read = translate(block.query(Nodes.commas(block.select.getSelectItems()), recheck, List.of()));
        Scope scope = root.enter(read);
        if (scope.relations().size() == 1
                && !Nodes.hasSubquery(Arrays.asList(read.getSelectItems(), read.getWhere()))) {
            traits.add(Claim.Trait.SELF_CONTAINED);
        }
        ActionReader actions = change == null ? null : new ActionReader(change, read, scope);
        ClaimTables tables = new ClaimTables(
                read, scope, lockedNames(block, change, scope), actions == null ? null : actions.changed);
        Action action = actions == null ? reading : actions.read(tables.indexOf(actions.changed));
        // On PostgreSQL, a DELETE would otherwise wait for transactions that only refer to the row.
        Locking locking = change == null
                ? request.locking
                : request.locking.and(Locking.waiting(
                        change.kind == Action.Kind.DELETE ? Locking.Strength.EXCLUSIVE : Locking.Strength.NO_KEY));
        return new Claim(
                tables.claimed(),
                tables.columns(),
                tables.origins(),
                tables.from(),
                windows,
                selection(scan, block.range),
                Objects.toString(read.getWhere(), ""),
                locking,
                action,
                traits);
    }

    /** The names of the tables to lock, beside a changed one; null for every table. */
    private @Nullable List<List<String>> lockedNames(Block block, @Nullable Change change, Scope scope)
            throws SQLException {
        boolean onlyChange = change != null && locks.keySet().stream().noneMatch(block.merged::contains);
        if (scope.relations().size() == 1 || (request.of.isEmpty() && !onlyChange)) {
            return null;
        }
        return request.of.stream()
                .map(name -> name.stream()
                        .map(part -> block.renamed.getOrDefault(Nodes.upper(part), part))
                        .collect(toList()))
                .collect(toList());
    }

    /** The block's filter as it is checked under the lock. */
    private List<Expression> recheck(Block block) throws SQLException {
        List<Expression> recheck = new ArrayList<>();
        for (Expression condition : block.filter) {
            boolean picksFirst = Subselection.picksFirst(condition);
            Subselection subselection = picksFirst || condition instanceof InExpression
                    ? Subselection.of(condition, block.scope(), false)
                    : null;
            recheck.addAll(subselection == null ? List.of(condition) : subselection.withoutLimits());
            if (picksFirst) {
                traits.add(Claim.Trait.PICKS_FIRST);
            }
        }
        return recheck;
    }

    /** Rows are taken in the order of the values that they have before any change. */
    private List<OrderByElement> withoutVersions(List<OrderByElement> order) throws SQLException {
        return Trees.rewrite(
                order,
                root,
                (node, scope) ->
                        node instanceof Function && Nodes.name((Function) node).equals(ValueTypes.OLD_VALUE)
                                ? Nodes.arguments((Function) node).get(0)
                                : null);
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
