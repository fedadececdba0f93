package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** Finds, in a claim's translated query, the tables whose rows it identifies and locks. */
final class ClaimTables {
    private final PlainSelect query;
    private final Scope scope;
    private final List<Relation> keyed = new ArrayList<>();
    private final Set<Relation> locked = new HashSet<>();

    /** Without names, every table is locked. A changed table always is. */
    ClaimTables(PlainSelect query, Scope scope, @Nullable List<List<String>> names, @Nullable Relation changed)
            throws SQLException {
        Stream.ofNullable(changed).forEach(locked::add);
        this.query = query;
        this.scope = scope;
        for (List<String> name : Nodes.orEmpty(names)) {
            locked.add(named(name));
        }
        for (Relation relation : scope.relations()) {
            if (names == null && relation.item instanceof Table) {
                locked.add(relation);
            }
            String obstacle = obstacle(relation);
            if (obstacle == null) {
                keyed.add(relation);
            } else if (locked.contains(relation)) {
                throw refusal(relation, obstacle);
            }
        }
        if (locked.isEmpty()) {
            throw Refusal.inClaim("only inline views in its FROM clause", "Join the table to be locked directly");
        }
    }

    int indexOf(Relation relation) {
        return keyed.indexOf(relation);
    }

    List<ClaimedTable> claimed() throws SQLException {
        List<ClaimedTable> tables = new ArrayList<>();
        for (Relation relation : keyed) {
            List<Expression> own = scope.ownConditions(query.getWhere(), relation.item);
            tables.add(new ClaimedTable(
                    requireNonNull(relation.table),
                    ((Table) relation.item).getFullyQualifiedName(),
                    relation.alias(),
                    Objects.toString(Nodes.and(own), ""),
                    locked.contains(relation),
                    relation.isOptional()));
        }
        return tables;
    }

    /** The select list. A bare {@code *} is qualified, since keys are selected beside it. */
    String columns() throws SQLException {
        List<Object> columns = new ArrayList<>();
        for (SelectItem<?> item : query.getSelectItems()) {
            List<Relation> covered = scope.mergesColumns() ? List.of() : scope.coveredBy(item.getExpression());
            covered.forEach(relation -> columns.add(relation.alias() + ".*"));
            if (covered.isEmpty()) {
                columns.add(item);
            }
        }
        return Nodes.commas(columns);
    }

    Map<String, Claim.Origin> origins() throws SQLException {
        Map<String, Claim.Origin> origins = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (SelectItem<?> item : query.getSelectItems()) {
            List<SelectItem<?>> columns = new ArrayList<>(List.of(item));
            for (Relation relation : scope.coveredBy(item.getExpression())) {
                columns.addAll(relation.table == null ? List.of() : relation.allColumns());
            }
            for (SelectItem<?> selected : columns) {
                String label = Nodes.upper(Objects.toString(Nodes.label(selected), ""));
                ColumnInfo column = scope.column(selected.getExpression());
                Relation owner = column == null ? null : scope.owner((Column) Nodes.bare(selected.getExpression()));
                if (!seen.add(label)) {
                    origins.remove(label);
                } else if (column != null && locked.contains(owner)) {
                    origins.put(label, new Claim.Origin(keyed.indexOf(owner), column));
                }
            }
        }
        return origins;
    }

    /** The FROM clause with a placeholder for each table. It spoils the query, so it comes last. */
    String from() throws SQLException {
        Trees.rewrite(query, new Scope(scope.translation), (node, inner) -> {
            int table = keyed.stream()
                    .map(relation -> (Object) relation.item)
                    .collect(toList())
                    .indexOf(node);
            return table < 0 ? null : new Table(Claim.placeholder(table));
        });
        return Nodes.from(query);
    }

    /** Oracle names a column after OF, and PostgreSQL and MySQL name a table. */
    private Relation named(List<String> parts) throws SQLException {
        String last = parts.get(parts.size() - 1);
        Relation relation = parts.size() > 1 ? scope.named(parts.get(parts.size() - 2)) : null;
        if (relation == null) {
            relation = scope.named(last);
        }
        List<Relation> owners = new ArrayList<>();
        for (Relation candidate : scope.relations()) {
            if (candidate.column(last) != null) {
                owners.add(candidate);
            }
        }
        if (relation == null && (owners.size() == 1 || scope.relations().size() == 1)) {
            relation = owners.isEmpty() ? scope.relations().get(0) : owners.get(0);
        }
        if (relation == null) {
            throw Refusal.of(
                    "FOR UPDATE OF " + Neutral.identifier(last) + " names no single table of the query",
                    "Qualify it with the table's alias");
        }
        return relation;
    }

    private @Nullable String obstacle(Relation relation) {
        TableInfo table = relation.table;
        if (table == null || table.is(TableInfo.Trait.VIEW)) {
            return "is a view. Claim from its table instead";
        }
        if (table.is(TableInfo.Trait.NO_TRANSACTIONS)) {
            return "is stored by an engine without transactions and row locks. Convert it: ALTER TABLE " + table.name
                    + " ENGINE=InnoDB";
        }
        boolean identified =
                !scope.translation.target.key(table, relation.alias()).isEmpty();
        return identified ? null : "has no key. Add a primary key, or a unique index on NOT NULL columns";
    }

    private static SQLException refusal(Relation relation, String obstacle) {
        if (relation.table == null && relation.item instanceof Table) {
            return Refusal.noSuchTable(Neutral.identifier(((Table) relation.item).getName()));
        }
        String name = relation.table == null ? Neutral.identifier(relation.alias()) : relation.table.name;
        return Refusal.of("rows of " + name + " cannot be claimed", "It " + obstacle);
    }
}
