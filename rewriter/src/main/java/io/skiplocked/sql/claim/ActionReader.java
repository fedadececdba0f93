package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.Action;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.target.KeyPart;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.Trees;
import io.skiplocked.sql.tree.ValueTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Takes the translated query of a {@link Change} apart again, into what is read, set and read back. */
final class ActionReader {
    /** The changed table. */
    final Relation changed;

    private final Change change;
    private final PlainSelect query;
    private final Scope scope;
    private final Target target;
    private final List<String> carried = new ArrayList<>();
    private final Set<ColumnInfo> assigned = new HashSet<>();

    ActionReader(Change change, PlainSelect query, Scope scope) throws SQLException {
        this.change = change;
        this.query = query;
        this.scope = scope;
        this.target = scope.translation.target;
        Expression witness = Nodes.bare(query.getSelectItem(change.outputs).getExpression());
        Relation owner = witness instanceof Column ? scope.owner((Column) witness) : null;
        if (owner == null
                || (change.kind == Action.Kind.DELETE && scope.relations().size() > 1 && owner.isOptional())) {
            throw Refusal.inClaim("a change of a computed or unknown column", "Change the table's own columns");
        }
        this.changed = owner;
    }

    /** Reads the action, and leaves the query with the columns that are read before the change. */
    Action read(int table) throws SQLException {
        requireDeletable();
        String assignments = assignments();
        List<String> before = new ArrayList<>();
        List<String> after = new ArrayList<>();
        List<Boolean> isNew = new ArrayList<>();
        for (SelectItem<?> output : query.getSelectItems().subList(0, change.outputs)) {
            String label = Objects.toString(output.getAlias(), "");
            Set<Object> old = new HashSet<>();
            Expression expression = unmark(output.getExpression(), old);
            before.add(expression + label);
            boolean needsNew = change.kind == Action.Kind.UPDATE && readsChanged(expression, old);
            isNew.add(needsNew);
            after.add(needsNew ? carryOthers(expression, old) + label : "0");
        }
        if (isNew.contains(true)) {
            requireFindable();
        }
        before.addAll(carried);
        after.addAll(Collections.nCopies(carried.size(), "0"));
        query.setSelectItems(
                List.of(new SelectItem<>(Spelled.verbatim(before.isEmpty() ? "0" : Nodes.commas(before)))));
        return new Action(
                change.kind,
                table,
                assignments,
                change.outputs,
                carried.size(),
                isNew.contains(true) ? Nodes.commas(after) : "",
                isNew);
    }

    /** A value that needs more than the row itself is worked out under the lock, and bound. */
    private String assignments() throws SQLException {
        StringJoiner all = new StringJoiner(", ");
        List<SelectItem<?>> items = query.getSelectItems();
        for (int i = change.outputs + 1; i < items.size(); i += 2) {
            Expression name = items.get(i).getExpression();
            ColumnInfo column = scope.column(name);
            if (column == null || !changed.equals(scope.owner((Column) Nodes.bare(name)))) {
                throw Refusal.of("cannot set " + name + ", which is no column of the changed table", "Check its name");
            }
            Expression value = items.get(i + 1).getExpression();
            // MySQL would read the new value of a column that is set further left.
            boolean readsAssigned = false;
            for (Column read : Trees.find(value, Column.class)) {
                readsAssigned |= target.has(Target.Feature.INNODB) && assigned.contains(scope.column(read));
            }
            boolean simple = Nodes.isPseudoColumn(value, "DEFAULT")
                    || (scope.concernsOnly(value, changed.item) && !readsAssigned);
            all.add(Neutral.name(column.name) + " = " + (simple ? value : carry(column, Nodes.operand(value))));
            assigned.add(column);
        }
        return all.toString();
    }

    private Expression unmark(Expression output, Set<Object> old) throws SQLException {
        return Trees.rewrite(output, scope, (node, inner) -> {
            if (!(node instanceof Function) || !Nodes.name((Function) node).equals(ValueTypes.OLD_VALUE)) {
                return null;
            }
            Expression value = Nodes.arguments((Function) node).get(0);
            old.addAll(Trees.find(value, Column.class));
            return value;
        });
    }

    private boolean readsChanged(Expression output, Set<Object> old) throws SQLException {
        List<Object> reads = new ArrayList<>();
        Trees.rewrite(output, scope, (node, inner) -> {
            if (node instanceof Column && !old.contains(node) && changed.equals(inner.owner((Column) node))) {
                reads.add(node);
            }
            return null;
        });
        return !reads.isEmpty();
    }

    /** The second read sees only the changed table, so other tables' columns and old values are bound in it. */
    private Expression carryOthers(Expression output, Set<Object> old) throws SQLException {
        return Trees.rewrite(output, scope, (node, inner) -> {
            Relation owner = node instanceof Column ? inner.owner((Column) node) : null;
            ColumnInfo column = owner == null ? null : inner.column((Column) node);
            boolean other = column != null
                    && scope.relations().contains(owner)
                    && (old.contains(node) || !changed.equals(owner));
            return other ? Spelled.verbatim(carry(requireNonNull(column), (Column) node)) : null;
        });
    }

    private String carry(ColumnInfo column, Expression value) {
        KeyPart part = target.keyPart(column, value.toString());
        carried.add(part.portable + " AS skiplocked_carried_" + carried.size());
        return part.restore(Action.placeholder(carried.size() - 1));
    }

    private void requireDeletable() throws SQLException {
        TableInfo table = requireNonNull(changed.table);
        if (change.kind == Action.Kind.DELETE && target.has(Target.Feature.INNODB) && table.indexes.isEmpty()) {
            throw Refusal.of(
                    "InnoDB cannot delete from " + table.name
                            + " without waiting for its held rows, because it has no index",
                    "Add one on a column whose values seldom repeat: CREATE INDEX " + table.name + "_claims ON "
                            + table.name + " (" + table.columns.get(0).name + ")");
        }
    }

    private void requireFindable() throws SQLException {
        TableInfo table = requireNonNull(changed.table);
        IndexInfo key = table.key();
        if (key == null ? target.has(Target.Feature.INNODB) : !Collections.disjoint(key.columns, assigned)) {
            throw Refusal.of(
                    "the new values of a row of " + table.name + " cannot be returned, because "
                            + (key == null ? "the table has no key" : "its key is changed"),
                    "Give the table a primary key that the update leaves alone");
        }
    }
}
