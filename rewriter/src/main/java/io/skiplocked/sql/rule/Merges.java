package io.skiplocked.sql.rule;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.skiplocked.sql.model.Atomic;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.merge.MergeInsert;
import net.sf.jsqlparser.statement.merge.MergeOperation;
import net.sf.jsqlparser.statement.merge.MergeUpdate;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.update.UpdateSet;
import org.jspecify.annotations.Nullable;

/** MERGE, as an UPDATE and then an INSERT. Oracle lets no MERGE change the columns of its ON, so the order is safe. */
public final class Merges {
    private final Merge merge;
    private final Translation translation;
    /** Null once a source of one row has been written into the expressions that read it. */
    private @Nullable FromItem source;

    private Merges(Merge merge, Translation translation) {
        this.merge = merge;
        this.translation = translation;
        this.source = merge.getFromItem();
    }

    public static Step plan(Merge merge, Translation translation, Ordinary typed) throws SQLException {
        Merges merges = new Merges(Rules.resolveNames(merge, translation), translation);
        merges.prepareSource();
        List<Ordinary> changes = new ArrayList<>();
        for (String statement : merges.statements()) {
            changes.add(typed.withSql(translation.spell(Rules.translate(Parser.parse(statement), translation))));
        }
        return new Atomic(changes, null);
    }

    private void prepareSource() throws SQLException {
        FromItem item = merge.getFromItem();
        if (Trees.find(item, Table.class).stream()
                .anyMatch(table -> Nodes.upper(table.getName())
                        .equals(Nodes.upper(merge.getTable().getName())))) {
            throw refusal("a source that reads the table that it changes");
        }
        Scope root = new Scope(translation);
        if (isOneRow(item)) {
            source = null;
        } else if (item.getAlias() == null && item instanceof Select) {
            item.setAlias(new Alias(translation.newAlias(), false));
        }
        // Each column is qualified, since the statements nest the two relations in other ways.
        Scope outer = root.enter(merge);
        List<Object> names = new ArrayList<>();
        Trees.find(merge, UpdateSet.class).forEach(set -> names.addAll(set.getColumns()));
        Trees.find(merge, MergeInsert.class).forEach(insert -> names.addAll(Nodes.orEmpty(insert.getColumns())));
        Trees.rewrite(merge, outer, (node, scope) -> {
            Relation owner = node instanceof Column && !names.contains(node) ? scope.owner((Column) node) : null;
            if (owner == null || !outer.relations().contains(owner)) {
                return null;
            }
            Expression value =
                    source == null && owner.item.equals(item) ? owner.output(((Column) node).getColumnName()) : null;
            return value != null ? Nodes.operand(Parser.copy(value)) : owner.reference(((Column) node).getColumnName());
        });
    }

    private static boolean isOneRow(FromItem item) {
        Select query = item instanceof Select ? Nodes.bare((Select) item) : null;
        PlainSelect row = query instanceof PlainSelect ? (PlainSelect) query : null;
        return ShapeRules.isDual(item)
                || (row != null
                        && row.getWhere() == null
                        && row.getJoins() == null
                        && (row.getFromItem() == null || ShapeRules.isDual(row.getFromItem())));
    }

    private List<String> statements() throws SQLException {
        List<String> statements = new ArrayList<>();
        for (MergeOperation operation : merge.getOperations()) {
            if (operation instanceof MergeUpdate
                    && statements.stream().noneMatch(earlier -> earlier.startsWith("UPDATE"))
                    && ((MergeUpdate) operation).getDeleteWhereCondition() == null
                    && !Lexer.scanNeutral(operation.toString()).at(0, "WHEN", "NOT")) {
                statements.add(0, update((MergeUpdate) operation));
            } else if (operation instanceof MergeInsert
                    && statements.stream().noneMatch(earlier -> earlier.startsWith("INSERT"))) {
                statements.add(insert((MergeInsert) operation));
            } else {
                throw refusal("DELETE, BY SOURCE or two branches of a kind");
            }
        }
        return statements;
    }

    private String update(MergeUpdate update) throws SQLException {
        String matched = all(merge.getOnCondition(), update.getAndPredicate(), update.getWhereCondition());
        Set<String> compared = Trees.find(merge.getOnCondition(), Column.class).stream()
                .map(column -> Nodes.upper(column.toString()))
                .collect(toSet());
        StringJoiner assignments = new StringJoiner(", ");
        for (UpdateSet set : update.getUpdateSets()) {
            String column = set.getColumn(0).getColumnName();
            if (compared.contains(Nodes.upper(Relation.aliasOf(merge.getTable()) + "." + column))) {
                throw refusal("an update of a column of its ON condition");
            }
            assignments.add(column + " = "
                    + (source == null
                            ? set.getValue(0)
                            : "(SELECT " + set.getValue(0) + " FROM " + source + " WHERE " + matched + ")"));
        }
        return "UPDATE " + merge.getTable() + " SET " + assignments + " WHERE "
                + (source == null ? matched : "EXISTS (SELECT 1 FROM " + source + " WHERE " + matched + ")");
    }

    private String insert(MergeInsert insert) throws SQLException {
        TableInfo table = translation.table(
                merge.getTable().getSchemaName(), merge.getTable().getName());
        if (table == null) {
            throw Refusal.noSuchTable(Neutral.identifier(merge.getTable().getName()));
        }
        Stream<String> columns = insert.getColumns() == null
                ? table.visibleColumns().stream().map(column -> Neutral.name(column.name))
                : insert.getColumns().stream().map(Column::getColumnName);
        String extra = all(insert.getAndPredicate(), insert.getWhereCondition());
        return "INSERT INTO " + merge.getTable().getFullyQualifiedName() + columns.collect(joining(", ", " (", ")"))
                + " SELECT "
                + Nodes.commas(insert.getValues()) + " FROM " + (source == null ? "dual" : source)
                + " WHERE NOT EXISTS (SELECT 1 FROM "
                + merge.getTable() + " WHERE " + merge.getOnCondition() + ")" + Nodes.clause("AND", extra);
    }

    private static String all(@Nullable Expression... conditions) {
        return Arrays.stream(conditions)
                .filter(Objects::nonNull)
                .map(condition -> "(" + condition + ")")
                .collect(joining(" AND "));
    }

    private static SQLException refusal(String detail) {
        return Refusal.untranslatable("MERGE with " + detail, "Write it as separate statements");
    }
}
