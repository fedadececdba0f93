package io.skiplocked.sql.claim;

import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Range;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.rule.RowCounts;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import org.jspecify.annotations.Nullable;

/** A query block with its inline views merged in, so that it reads straight from tables. */
final class Block {
    /** Rows picked before held ones are skipped. */
    static final class Window {
        final List<Expression> filter;
        final List<OrderByElement> order;
        final Range range;

        Window(List<Expression> filter, List<OrderByElement> order, Range range) {
            this.filter = new ArrayList<>(filter);
            this.order = order;
            this.range = range;
        }
    }

    /** Holds the select items and the FROM clause. Its other clauses are in the fields below. */
    final PlainSelect select;

    final List<Expression> filter = new ArrayList<>();
    final List<Window> windows = new ArrayList<>();
    /** The query blocks that have become part of this one, itself included. */
    final Set<Object> merged = new HashSet<>();
    /** The aliases that relations have been given, by their first ones in upper case. */
    final Map<String, String> renamed = new HashMap<>();

    List<OrderByElement> order = new ArrayList<>();
    Range range = Range.ALL;

    private final Scope outer;
    private final boolean windowsAreLimits;

    private Block(PlainSelect select, Scope outer, boolean windowsAreLimits) {
        this.select = select;
        this.outer = outer;
        merged.add(select);
        this.windowsAreLimits = windowsAreLimits;
    }

    /** Takes a query apart. With {@code windowsAreLimits}, ROWNUM counts returned rows. */
    static Block of(Select query, Scope outer, boolean windowsAreLimits) throws SQLException {
        String obstacle = obstacle(query);
        if (obstacle != null) {
            throw Refusal.inClaim(
                    obstacle, "Its rows must be rows of tables: lock those by key, and move the rest into a subquery");
        }
        Block block = new Block((PlainSelect) Nodes.bare(query), outer, windowsAreLimits);
        block.read();
        return block;
    }

    /** Names what keeps a query from being a block, or returns null if nothing does. */
    static @Nullable String obstacle(Select query) {
        Select bare = Nodes.bare(query);
        if (!(bare instanceof PlainSelect)) {
            return bare instanceof SetOperationList ? "UNION, INTERSECT or MINUS" : "a clause outside its parentheses";
        }
        PlainSelect select = (PlainSelect) bare;
        if (select.getFromItem() == null) {
            return "a query with no table";
        }
        if (select.getIntoTables() != null || select.getMySqlSelectIntoClause() != null) {
            return "INTO";
        }
        if (Nodes.mentions(select.getSelectItems(), "ROWNUM")) {
            return "ROWNUM in its select list";
        }
        String grouping = Nodes.grouping(select);
        return grouping == null && readsView(select) ? obstacle((Select) select.getFromItem()) : grouping;
    }

    private static boolean readsView(PlainSelect select) {
        return select.getFromItem() instanceof ParenthesedSelect
                && Nodes.orEmpty(select.getJoins()).isEmpty();
    }

    Scope scope() {
        return outer.enter(select);
    }

    /** The block as a query with the given filter and order. */
    String query(Object columns, List<Expression> conjuncts, List<OrderByElement> terms) {
        return "SELECT " + columns + " FROM " + Nodes.from(select) + Nodes.clause("WHERE", Nodes.and(conjuncts))
                + Nodes.clause("ORDER BY", terms);
    }

    /** Sorts by these terms, unless rows were already counted in another order. */
    void sortBy(List<OrderByElement> terms) throws SQLException {
        if (!range.isAll() && !order.isEmpty() && !sameOrder(terms, order)) {
            throw Refusal.inClaim(
                    "one order inside the query that limits its rows and another outside it",
                    "Use the same ORDER BY in both");
        }
        order = range.isAll() || order.isEmpty() ? terms : order;
    }

    /** Whether the order of the second also satisfies the first. */
    private boolean sameOrder(List<OrderByElement> first, List<OrderByElement> second) throws SQLException {
        qualify(new ArrayList<>(List.of(first, second)), Map.of());
        return first.size() <= second.size()
                && IntStream.range(0, first.size())
                        .allMatch(i -> first.get(i).isAsc() == second.get(i).isAsc()
                                && Nodes.upper(first.get(i)
                                                .getExpression()
                                                .toString()
                                                .replace("\"", ""))
                                        .equals(Nodes.upper(second.get(i)
                                                .getExpression()
                                                .toString()
                                                .replace("\"", ""))));
    }

    /** Takes over what another block selects, once both name the same rows alike. */
    void adopt(Block inner) throws SQLException {
        List<OrderByElement> own = order;
        Range ownRange = range;
        filter.addAll(0, inner.filter);
        windows.addAll(inner.windows);
        merged.addAll(inner.merged);
        inner.renamed.forEach(renamed::putIfAbsent);
        order = inner.order;
        range = Range.ALL;
        pick(inner.range);
        if (!own.isEmpty()) {
            sortBy(own);
        }
        range = new Range(range.count.min(ownRange.count), ownRange.offset);
    }

    /** Gives relations the new aliases, by their old ones, and qualifies every column. */
    void rename(Map<String, String> aliases) throws SQLException {
        select.setSelectItems(scope().expand(select.getSelectItems()));
        List<Object> parts = new ArrayList<>(List.of(select.getSelectItems(), filter, order));
        Nodes.orEmpty(select.getJoins()).forEach(join -> parts.add(join.getOnExpressions()));
        windows.forEach(window -> parts.add(window.order));
        qualify(parts, aliases);
        for (Relation relation : scope().relations()) {
            String alias = aliases.get(relation.alias());
            if (alias != null) {
                String before = relation.alias();
                renamed.replaceAll((first, current) -> current.equals(before) ? alias : current);
                renamed.putIfAbsent(Nodes.upper(before), alias);
                relation.item.setAlias(new Alias(alias, false));
            }
        }
    }

    private void qualify(List<Object> parts, Map<String, String> aliases) throws SQLException {
        Scope scope = scope();
        Map<Column, String> qualifiers = new HashMap<>();
        Trees.rewrite(parts, scope, (node, inner) -> {
            Relation owner = node instanceof Column ? inner.owner((Column) node) : null;
            if (owner != null
                    && scope.relations().contains(owner)
                    && !owner.alias().isEmpty()) {
                qualifiers.put((Column) node, aliases.getOrDefault(owner.alias(), owner.alias()));
            }
            return null;
        });
        qualifiers.forEach((column, qualifier) -> column.setTable(new Table(qualifier)));
    }

    private void read() throws SQLException {
        Range own = RowCounts.takeRange(select);
        // A scan selects only keys, so ORDER BY cannot refer to the select list.
        for (OrderByElement term : Nodes.orEmpty(select.getOrderByElements())) {
            Expression selected = scope().selectedBy(term);
            if (selected != null) {
                term.setExpression(Parser.copy(selected));
            }
        }
        if (readsView(select)) {
            mergeView();
        }
        List<Expression> conjuncts = Nodes.conjuncts(select.getWhere());
        Amount rownum = RowCounts.takeRownum(conjuncts);
        filter.addAll(conjuncts);
        pick(Range.first(rownum));
        if (select.getOrderByElements() != null) {
            sortBy(select.getOrderByElements());
        }
        range = new Range(range.count.min(own.count), own.offset);
        select.setWhere(null);
        select.setOrderByElements(null);
    }

    private void pick(Range rows) {
        if (windowsAreLimits && rows.offset.is(0)) {
            range = Range.first(range.count.min(rows.count));
        } else if (!rows.isAll()) {
            windows.add(new Window(filter, order, rows));
        }
    }

    /** Replaces the inline view by its own FROM clause, and its columns by their expressions. */
    private void mergeView() throws SQLException {
        FromItem item = select.getFromItem();
        Block view = of((Select) item, outer, windowsAreLimits);
        // A subquery out here could otherwise capture the view's names.
        Map<String, String> aliases = new HashMap<>();
        if (Nodes.hasSubquery(Arrays.asList(select.getSelectItems(), select.getWhere(), select.getOrderByElements()))) {
            view.scope().relations().forEach(relation -> aliases.put(relation.alias(), outer.translation.newAlias()));
        }
        view.rename(aliases);
        substitute(scope().relations().get(0));
        select.setFromItem(view.select.getFromItem());
        select.setJoins(view.select.getJoins());
        adopt(view);
    }

    /** Replaces each reference to a view's column by that column's expression. */
    void substitute(Relation relation) throws SQLException {
        FromItem view = relation.item;
        List<SelectItem<?>> outputs = relation.outputs();
        Map<String, Expression> byLabel = new HashMap<>(Map.of("ROWID", new Column("ROWID")));
        outputs.forEach(
                output -> byLabel.put(Nodes.upper(Objects.toString(Nodes.label(output), "")), output.getExpression()));
        select.setSelectItems(scope().expand(select.getSelectItems()));
        for (SelectItem<?> selected : select.getSelectItems()) {
            String label = Nodes.label(selected);
            selected.setAlias(label == null ? null : new Alias(label));
        }
        Trees.rewrite(new ArrayList<>(List.of(select, filter, order)), scope(), (node, scope) -> {
            Relation owner = node instanceof Column ? scope.owner((Column) node) : null;
            if (owner == null || !owner.item.equals(view)) {
                return null;
            }
            Expression expression = byLabel.get(Nodes.upper(((Column) node).getColumnName()));
            if (expression == null) {
                throw Refusal.of("the inline view has no column " + node, "Add it to the view's select list");
            }
            return Nodes.operand(Parser.copy(expression));
        });
    }
}
