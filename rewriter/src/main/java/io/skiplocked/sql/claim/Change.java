package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.rule.CommonTables;
import io.skiplocked.sql.rule.RowCounts;
import io.skiplocked.sql.source.Lifting;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Trees;
import io.skiplocked.sql.tree.ValueTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.delete.ParenthesedDelete;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.WithItem;
import net.sf.jsqlparser.statement.update.ParenthesedUpdate;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.update.UpdateSet;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE or DELETE, written as the query for its rows. The query selects the outputs, then a
 * column of the changed table, then each assigned column and its value. Merging views and
 * translating then treat all of those alike.
 */
final class Change {

    final Statement statement;
    final Action.Kind kind;
    final PlainSelect query = new PlainSelect();
    int outputs;

    private final Scope root;
    private final Table target;
    private final List<UpdateSet> assignments;
    private List<SelectItem<?>> returning;

    private Change(Statement statement, Scope root) throws SQLException {
        this.statement = statement;
        this.root = root;
        List<Join> from = new ArrayList<>();
        if (statement instanceof Update) {
            Update update = (Update) statement;
            kind = Action.Kind.UPDATE;
            target = update.getTable();
            assignments = update.getUpdateSets();
            returning = Nodes.orEmpty(update.getReturningClause());
            from.addAll(Nodes.orEmpty(update.getStartJoins()));
            Stream.ofNullable(update.getFromItem()).map(Change::comma).forEach(from::add);
            from.addAll(Nodes.orEmpty(update.getJoins()));
            query.withWhere(update.getWhere())
                    .withOrderByElements(update.getOrderByElements())
                    .withLimit(update.getLimit());
        } else {
            Delete delete = (Delete) statement;
            boolean named = !Nodes.orEmpty(delete.getTables()).isEmpty();
            if (named && delete.getTables().size() > 1) {
                throw Refusal.inClaim("several tables to delete from", "Use one statement for each");
            }
            kind = Action.Kind.DELETE;
            target = named ? delete.getTables().get(0) : delete.getTable();
            assignments = List.of();
            returning = Nodes.orEmpty(delete.getReturningClause());
            from.addAll(
                    named && !delete.getTable().getName().equals(Lifting.NO_TABLE)
                            ? List.of(comma(delete.getTable()))
                            : List.of());
            Nodes.orEmpty(delete.getUsingFromItemList()).stream()
                    .map(Change::comma)
                    .forEach(from::add);
            from.addAll(Nodes.orEmpty(delete.getJoins()));
            query.withWhere(delete.getWhere())
                    .withOrderByElements(delete.getOrderByElements())
                    .withLimit(delete.getLimit());
        }
        if (from.stream().noneMatch(join -> isTarget(join.getFromItem()))) {
            from.add(0, comma(target));
        }
        query.withFromItem(from.remove(0).getFromItem()).withJoins(from).withSelectItems(new ArrayList<>());
        query.setWithItemsList(new ArrayList<>(Scope.commonTables(statement)));
    }

    /** Reads a change, or a query over one, or returns null if the statement is neither. */
    static @Nullable Change of(Statement statement, Scope root) throws SQLException {
        if (statement instanceof Update || statement instanceof Delete) {
            return new Change(statement, root).select(null, null);
        }
        for (WithItem<?> common :
                statement instanceof PlainSelect ? Scope.commonTables(statement) : List.<WithItem<?>>of()) {
            Object inner = common.getParenthesedStatement();
            if (inner instanceof ParenthesedUpdate || inner instanceof ParenthesedDelete) {
                Change change = new Change(
                        inner instanceof ParenthesedUpdate
                                ? common.getUpdate().getUpdate()
                                : common.getDelete().getDelete(),
                        root);
                Scope.commonTables(statement).stream()
                        .filter(other -> !other.equals(common))
                        .forEach(change.query.getWithItemsList()::add);
                return change.select((PlainSelect) statement, common);
            }
        }
        return null;
    }

    private Change select(@Nullable PlainSelect outer, @Nullable WithItem<?> common) throws SQLException {
        if (query.getWithItemsList().stream().anyMatch(other -> !(other.getParenthesedStatement() instanceof Select))) {
            throw Refusal.inClaim("several changes", "Use one statement for each");
        }
        CommonTables.inline(query, root.translation);
        Scope scope = root.enter(query);
        Relation changed = scope.relations().stream()
                .filter(relation -> relation.isNamed(Relation.aliasOf(target)))
                .findFirst()
                .orElse(scope.relations().stream()
                        .filter(relation -> isTarget(relation.item))
                        .findFirst()
                        .orElseThrow(IllegalStateException::new));
        if (changed.table == null && changed.query == null) {
            throw Refusal.noSuchTable(Neutral.identifier(((Table) changed.item).getName()));
        }
        returning = outputs(changed, scope);
        List<SelectItem<?>> items = new ArrayList<>(outer == null ? returning : through(outer, requireNonNull(common)));
        outputs = items.size();
        items.add(new SelectItem<>(
                assignments.isEmpty()
                        ? changed.allColumns().get(0).getExpression()
                        : changed.reference(assignments.get(0).getColumn(0).getColumnName())));
        for (UpdateSet assignment : assignments) {
            if (assignment.getColumns().size() != assignment.getValues().size()) {
                throw Refusal.inClaim("several columns set from one subquery", "Give each column its own value");
            }
            for (int i = 0; i < assignment.getColumns().size(); i++) {
                items.add(new SelectItem<>(
                        changed.reference(assignment.getColumn(i).getColumnName())));
                items.add(new SelectItem<>(assignment.getValue(i)));
            }
        }
        query.setSelectItems(items);
        return this;
    }

    /** The outputs, with every {@code *} written out and every old value of an update marked. */
    private List<SelectItem<?>> outputs(Relation changed, Scope scope) throws SQLException {
        List<SelectItem<?>> items = new ArrayList<>();
        for (SelectItem<?> item : returning) {
            Table version = item.getExpression() instanceof AllTableColumns
                    ? ((AllTableColumns) item.getExpression()).getTable()
                    : null;
            boolean ofVersion = version != null && isVersion(version);
            for (SelectItem<?> column : ofVersion ? changed.allColumns() : scope.expand(List.of(item))) {
                if (ofVersion) {
                    ((Column) column.getExpression()).setTable(version);
                }
                String label = Nodes.label(column);
                items.add(new SelectItem<>(column.getExpression(), label == null ? null : new Alias(label)));
            }
        }
        return Trees.rewrite(items, scope, (node, inner) -> {
            Table version = node instanceof Column ? ((Column) node).getTable() : null;
            if (version == null || !isVersion(version)) {
                return null;
            }
            Column column = changed.reference(((Column) node).getColumnName());
            return kind == Action.Kind.UPDATE && version.getName().equals(Lifting.OLD_ROW)
                    ? new Function(ValueTypes.OLD_VALUE, column)
                    : column;
        });
    }

    /** The items of a query over the change, in terms of its outputs. Its order and limit become the change's. */
    private List<SelectItem<?>> through(PlainSelect outer, WithItem<?> common) throws SQLException {
        boolean onlyReads = outer.getFromItem() instanceof Table
                && Nodes.orEmpty(outer.getJoins()).isEmpty()
                && outer.getWhere() == null
                && Nodes.upper(((Table) outer.getFromItem()).getName()).equals(Nodes.upper(common.getAliasName()))
                && Nodes.grouping(outer) == null
                && !Nodes.hasSubquery(outer.getSelectItems());
        if (!onlyReads) {
            throw Refusal.inClaim(
                    "a join, a filter, a subquery or grouping around its embedded change, which would hide changed rows",
                    "Put the conditions inside the change, and only select and sort outside it");
        }
        Map<String, Expression> byName = new HashMap<>();
        List<SelectItem<?>> names = Nodes.orEmpty(common.getWithItemList());
        for (int i = 0; i < returning.size(); i++) {
            SelectItem<?> output = returning.get(i);
            output.setAlias(i < names.size() ? new Alias(names.get(i).toString()) : output.getAlias());
            byName.put(Nodes.upper(Objects.toString(Nodes.label(output), "")), output.getExpression());
        }
        Trees.Visitor substitute = (node, scope) -> {
            Expression output =
                    node instanceof Column ? byName.get(Nodes.upper(((Column) node).getColumnName())) : null;
            return output == null ? null : Nodes.operand(Parser.copy(output));
        };
        List<SelectItem<?>> items = new ArrayList<>();
        for (SelectItem<?> item : outer.getSelectItems()) {
            String label = Nodes.label(item);
            items.addAll(
                    item.getExpression() instanceof AllColumns
                            ? returning
                            : List.of(new SelectItem<>(
                                    Trees.rewrite(item.getExpression(), root, substitute),
                                    label == null ? null : new Alias(label))));
        }
        if (outer.getOrderByElements() != null) {
            query.setOrderByElements(Trees.rewrite(outer.getOrderByElements(), root, substitute));
        }
        if (RowCounts.isLimited(outer) && (outer.getTop() == null || query.getLimit() != null)) {
            throw Refusal.inClaim(
                    "a limit around its change, which would hide changed rows", "Put the limit inside the change");
        }
        query.setTop(outer.getTop());
        return items;
    }

    /** SQL Server names the changed table by an alias of the FROM clause, or names it there again. */
    private boolean isTarget(FromItem item) {
        String name = Nodes.upper(target.getName());
        return item.equals(target)
                || (target.getAlias() == null
                        && (name.equals(Nodes.upper(Relation.aliasOf(item)))
                                || (root.translation.source == Source.SQLSERVER
                                        && item instanceof Table
                                        && name.equals(Nodes.upper(((Table) item).getName())))));
    }

    private static boolean isVersion(Table qualifier) {
        return Lifting.OLD_ROW.equals(qualifier.getName()) || Lifting.NEW_ROW.equals(qualifier.getName());
    }

    private static Join comma(FromItem item) {
        return new Join().withSimple(true).setFromItem(item);
    }
}
