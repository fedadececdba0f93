package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.update.UpdateSet;
import org.jspecify.annotations.Nullable;

/** UPDATE, DELETE and INSERT, where a target is stricter than the sources, or reads them otherwise. */
public final class ChangeRules {
    static final List<Rule> RULES = List.of(
            Rule.onSign(ChangeRules::showsAliasOrSubquery, Update.class, ChangeRules::update),
            Rule.onSign(ChangeRules::showsAliasOrSubquery, Delete.class, ChangeRules::delete),
            Rule.onSign(ChangeRules::showsAliasOrSubquery, Insert.class, ChangeRules::insert),
            Rule.onSign(ChangeRules::showsAssignedColumnRead, Update.class, ChangeRules::assignInOrder));

    private ChangeRules() {}

    /** Whether the target cannot run a change as one statement, so that a claim must find its rows first. */
    public static boolean needsClaim(Statement change, Translation translation) throws SQLException {
        if (!(change instanceof Update || change instanceof Delete)) {
            return false;
        }
        Scope scope = new Scope(translation).enter(change);
        Update update = change instanceof Update ? (Update) change : null;
        Table changed = update != null ? update.getTable() : ((Delete) change).getTable();
        boolean counts = Nodes.mentions(update != null ? update.getWhere() : ((Delete) change).getWhere(), "ROWNUM");
        boolean drawsForEachRow =
                translation.target.template(Operation.NEXT_VALUE) == null && SequenceRules.draws(change);
        if (!translation.target.has(Target.Feature.INNODB)) {
            return counts || drawsForEachRow;
        }
        return drawsForEachRow
                || (counts && update == null && changed.getAlias() != null)
                || Trees.find(change, Select.class).stream().anyMatch(subquery -> reads(subquery, changed))
                || (update != null && inReadingOrder(update.getUpdateSets(), scope) == null);
    }

    private static boolean reads(Object subquery, Table table) {
        return Trees.find(subquery, Table.class).stream()
                .anyMatch(read -> Nodes.upper(read.getName()).equals(Nodes.upper(table.getName())));
    }

    private static boolean showsAliasOrSubquery(Mentions statement) {
        Tokens tokens = statement.tokens;
        if (!tokens.at(0, "UPDATE") && !tokens.at(0, "DELETE")) {
            return false;
        }
        Token afterName = tokens.get(tokens.endOfName(tokens.skip(1, "FROM")));
        int set = tokens.find(0, "SET");
        return (afterName.isIdentifier() && !afterName.is("SET") && !afterName.is("WHERE"))
                || (set >= 0 && tokens.has("."));
    }

    private static boolean showsAssignedColumnRead(Mentions statement) {
        Tokens tokens = statement.tokens;
        if (!tokens.at(0, "UPDATE") || !statement.targetHas(Target.Feature.INNODB)) {
            return false;
        }
        Set<String> assigned = new HashSet<>();
        int set = tokens.find(0, "SET") + 1;
        for (Tokens assignment :
                tokens.slice(set, tokens.nextAtLevel(set, Set.of("WHERE"))).split(",")) {
            for (Token token : assignment) {
                if (token.isIdentifier() && assigned.contains(token.value.toUpperCase(Locale.ROOT))) {
                    return true;
                }
            }
            assigned.add(assignment.get(assignment.find(0, "=") - 1).value.toUpperCase(Locale.ROOT));
        }
        return false;
    }

    private static @Nullable Object update(Update update, Scope scope) throws SQLException {
        if (scope.translation.target.has(Target.Feature.INNODB)) {
            List<Expression> filter = Nodes.conjuncts(update.getWhere());
            Limit limit = takeLimit(filter, scope);
            return limit == null ? null : update.withWhere(Nodes.and(filter)).withLimit(limit);
        }
        update.getUpdateSets().forEach(set -> set.getColumns().forEach(column -> column.setTable(null)));
        requireAs(update.getTable(), scope);
        return null;
    }

    private static @Nullable Object delete(Delete delete, Scope scope) throws SQLException {
        requireAs(delete.getTable(), scope);
        if (!scope.translation.target.has(Target.Feature.INNODB)) {
            return null;
        }
        // MySQL takes an alias only in its form for several tables.
        if (delete.getTable().getAlias() != null
                && Nodes.orEmpty(delete.getTables()).isEmpty()) {
            delete.setTables(List.of(new Table(delete.getTable().getAlias().getName())));
        }
        List<Expression> filter = Nodes.conjuncts(delete.getWhere());
        Limit limit = takeLimit(filter, scope);
        return limit == null ? null : delete.withWhere(Nodes.and(filter)).withLimit(limit);
    }

    private static void requireAs(Table table, Scope scope) {
        if (table.getAlias() != null && scope.translation.target.rowLocks == Target.RowLocks.NONE) {
            table.getAlias().setUseAs(true);
        }
    }

    private static @Nullable Limit takeLimit(List<Expression> filter, Scope scope) throws SQLException {
        return Nodes.mentions(filter, "ROWNUM")
                ? new Limit().withRowCount(scope.translation.rows(RowCounts.takeRownum(filter)))
                : null;
    }

    /** MySQL lets VALUES read the table that it fills only through an inline view. */
    private static @Nullable Object insert(Insert insert, Scope scope) throws SQLException {
        if (scope.translation.target.has(Target.Feature.INNODB) && insert.getSelect() instanceof Values) {
            List<ParenthesedSelect> subqueries = Trees.findOutsideSubqueries(
                    ((Values) insert.getSelect()).getExpressions(), ParenthesedSelect.class);
            Trees.rewrite(
                    insert.getSelect(),
                    scope,
                    (node, inner) -> subqueries.contains(node) && reads(node, insert.getTable())
                            ? ShapeRules.materialized((ParenthesedSelect) node, scope)
                            : null);
        }
        return null;
    }

    private static @Nullable Object assignInOrder(Update update, Scope scope) throws SQLException {
        if (scope.translation.target.has(Target.Feature.INNODB)) {
            List<UpdateSet> ordered = inReadingOrder(update.getUpdateSets(), scope);
            if (ordered == null) {
                throw Refusal.untranslatable("assignments that read each other's columns here", "Use a plain UPDATE");
            }
            update.setUpdateSets(ordered);
        }
        return null;
    }

    /**
     * MySQL assigns from left to right, and later values see the new ones. So an assignment must
     * follow all that read its column. Returns null if they read each other's.
     */
    private static @Nullable List<UpdateSet> inReadingOrder(List<UpdateSet> assignments, Scope scope)
            throws SQLException {
        Relation changed = scope.relations().get(0);
        Map<UpdateSet, Set<String>> reads = new LinkedHashMap<>();
        for (UpdateSet assignment : assignments) {
            Set<String> columns = new HashSet<>();
            Trees.rewrite(assignment.getValues(), scope, (node, inner) -> {
                if (node instanceof Column && changed.equals(inner.owner((Column) node))) {
                    columns.add(Nodes.upper(((Column) node).getColumnName()));
                }
                return null;
            });
            reads.put(assignment, columns);
        }
        List<UpdateSet> ordered = new ArrayList<>();
        while (!reads.isEmpty()) {
            UpdateSet next = reads.keySet().stream()
                    .filter(assignment -> reads.entrySet().stream()
                            .noneMatch(other -> !other.getKey().equals(assignment)
                                    && other.getValue()
                                            .contains(Nodes.upper(
                                                    assignment.getColumn(0).getColumnName()))))
                    .findFirst()
                    .orElse(null);
            if (next == null) {
                return null;
            }
            reads.remove(next);
            ordered.add(next);
        }
        return ordered;
    }
}
