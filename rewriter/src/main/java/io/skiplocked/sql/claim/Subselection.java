package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.rule.RowCounts;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.AnyType;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/**
 * A condition such as {@code id IN (SELECT id FROM jobs WHERE state = 'R' FETCH FIRST 5 ROWS ONLY)}.
 * The subquery picks the rows once, limit and all. Under the lock only its filter is checked again.
 */
final class Subselection {
    final Block inner;

    private final Expression left;
    private final Scope scope;
    /** The subquery's relation that is the claimed row itself, if the condition compares keys. */
    private @Nullable Relation twin;

    private String alias = "";

    private Subselection(Expression left, Block inner, Scope scope) {
        this.left = left;
        this.inner = inner;
        this.scope = scope;
    }

    /**
     * Reads a condition of the block in scope, or returns null if it has another shape. It works on
     * a copy of the subquery, unless that is to be merged: then its limits count returned rows.
     */
    static @Nullable Subselection of(Expression condition, Scope scope, boolean merging) throws SQLException {
        Expression left;
        Expression right;
        if (condition instanceof InExpression && !((InExpression) condition).isNot()) {
            left = ((InExpression) condition).getLeftExpression();
            right = Nodes.bare(((InExpression) condition).getRightExpression());
        } else if (condition instanceof EqualsTo) {
            left = ((EqualsTo) condition).getLeftExpression();
            right = Nodes.bare(((EqualsTo) condition).getRightExpression());
            if (right instanceof AnyComparisonExpression
                    && ((AnyComparisonExpression) right).getAnyType() != AnyType.ALL) {
                right = ((AnyComparisonExpression) right).getSelect();
            }
        } else {
            return null;
        }
        if (!(right instanceof Select) || Block.obstacle((Select) right) != null || isCorrelated(right, scope)) {
            return null;
        }
        Subselection found = new Subselection(
                left, Block.of((Select) (merging ? right : Parser.copy(right)), scope, merging), scope);
        found.findTwin();
        return found;
    }

    /** Whether some subquery of a node counts rows. */
    static boolean picksFirst(@Nullable Object node) {
        return Trees.find(node, Select.class).stream()
                .anyMatch(select -> RowCounts.isLimited(select)
                        || (select instanceof PlainSelect
                                && Nodes.mentions(((PlainSelect) select).getWhere(), "ROWNUM")));
    }

    /** Whether the condition compares the key of a claimed row. */
    boolean comparesKeys() {
        return twin != null;
    }

    String claimedAlias() {
        return alias;
    }

    String twinAlias() {
        return requireNonNull(twin).alias();
    }

    /** Whether the subquery reads only the claimed table, so that its filter can simply move out. */
    private boolean movesOut() throws SQLException {
        return twin != null
                && inner.scope().relations().size() == 1
                && Trees.find(Arrays.asList(inner.filter, inner.order), FromItem.class).stream()
                        .noneMatch(item -> Nodes.upper(Relation.aliasOf(item)).equals(Nodes.upper(alias)));
    }

    /** The conditions that say what this one does, but for its limits. It may be called once. */
    List<Expression> withoutLimits() throws SQLException {
        boolean movesOut = movesOut();
        List<Expression> conditions = new ArrayList<>();
        if (!movesOut) {
            String query = inner.query(Nodes.commas(inner.select.getSelectItems()), inner.filter, List.of());
            conditions.add(Parser.expression(left + " IN (" + query + ")"));
        }
        if (twin != null) {
            for (Expression condition : inner.filter) {
                if (movesOut || inner.scope().concernsOnly(condition, twin.item)) {
                    conditions.add(condition);
                }
            }
            inner.rename(Map.of(twin.alias(), alias));
        }
        return conditions;
    }

    private void findTwin() throws SQLException {
        List<? extends Expression> compared = left instanceof ExpressionList ? (ExpressionList<?>) left : List.of(left);
        List<SelectItem<?>> selected = inner.scope().expand(inner.select.getSelectItems());
        List<Expression> innerColumns =
                selected.stream().map(SelectItem::getExpression).collect(toList());
        Relation claimed = sameRow(compared, scope, innerColumns, inner.scope());
        if (claimed != null) {
            alias = claimed.alias();
            twin = inner.scope().owner((Column) Nodes.bare(innerColumns.get(0)));
        }
    }

    /** The left columns' relation, if equal values on both sides can only be one row of one table. */
    static @Nullable Relation sameRow(
            List<? extends Expression> left, Scope leftScope, List<? extends Expression> right, Scope rightScope)
            throws SQLException {
        Relation first = soleOwner(left, leftScope);
        Relation second = soleOwner(right, rightScope);
        if (left.size() != right.size()
                || first == null
                || second == null
                || first.table == null
                || second.table == null
                || !first.table.qualifiedName().equals(second.table.qualifiedName())
                || !names(left).equals(names(right))) {
            return null;
        }
        List<String> names = names(left);
        boolean unique = names.contains("ROWID")
                || names.contains("CTID")
                || first.table.indexes.stream()
                        .anyMatch(index -> index.identifiesRows()
                                && index.columns.stream()
                                        .allMatch(column -> names.contains(column.name.toUpperCase(Locale.ROOT))));
        return unique ? first : null;
    }

    private static List<String> names(List<? extends Expression> columns) {
        return columns.stream()
                .map(column -> Nodes.upper(((Column) Nodes.bare(column)).getColumnName()))
                .collect(toList());
    }

    private static @Nullable Relation soleOwner(List<? extends Expression> columns, Scope scope) throws SQLException {
        Set<Relation> owners = new HashSet<>();
        for (Expression column : columns) {
            owners.add(Nodes.bare(column) instanceof Column ? scope.owner((Column) Nodes.bare(column)) : null);
        }
        return owners.size() == 1 ? owners.iterator().next() : null;
    }

    private static boolean isCorrelated(Expression subquery, Scope scope) throws SQLException {
        List<Object> outerColumns = new ArrayList<>();
        Trees.rewrite(subquery, scope, (node, inner) -> {
            if (node instanceof Column && scope.relations().contains(inner.owner((Column) node))) {
                outerColumns.add(node);
            }
            return null;
        });
        return !outerColumns.isEmpty();
    }
}
