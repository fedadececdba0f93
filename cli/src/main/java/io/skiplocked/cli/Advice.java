package io.skiplocked.cli;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.claim.ClaimStatements;
import io.skiplocked.sql.model.Claim;
import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a DBA should know about a claim before it runs in production. */
final class Advice {
    private Advice() {}

    /** Indexes, keys and collations are judged only if the catalog is a server's own. */
    static List<String> on(Plan plan, boolean realCatalog) {
        List<String> advice = new ArrayList<>();
        for (Claim claim : claims(plan)) {
            if (claim.is(Claim.Trait.PICKS_FIRST) && claim.locking.onConflict == Locking.OnConflict.SKIP) {
                advice.add(
                        "ROWNUM, or a limit in a subquery, picks its rows before held ones are skipped, as on Oracle, so one worker"
                                + " can starve the others. Use setMaxRows instead, or set skiplocked.rownum=unlocked.");
            }
            for (ClaimedTable table : claim.tables) {
                if (realCatalog && table.locked) {
                    onTable(claim, table, plan.reading.source, advice);
                }
            }
        }
        return advice;
    }

    static List<Claim> claims(Plan plan) {
        return plan.steps.stream()
                .filter(ClaimStatements.class::isInstance)
                .map(step -> ((ClaimStatements) step).claim)
                .toList();
    }

    private static void onTable(Claim claim, ClaimedTable table, Source source, List<String> advice) {
        TableInfo info = table.info;
        if (info.key() == null) {
            advice.add(info.name + " has no key, so each row lock may read the whole table. Add a primary key.");
        }
        Set<ColumnInfo> fixed = new LinkedHashSet<>();
        Tokens filter = Lexer.scanNeutral(table.ownFilter);
        for (Tokens condition : filter.split("AND")) {
            int name = condition.endOfName(0) - 1;
            ColumnInfo column = info.column(condition.get(name).identifier());
            if (column != null
                    && !filter.slice(0, filter.nextAtLevel(0, Set.of("OR")) + 1)
                            .last()
                            .is("OR")
                    && (condition.at(name + 1, "=") || condition.at(name + 1, "IS", "NULL"))) {
                fixed.add(column);
                if (source == Source.ORACLE && column.declaration.type.endsWith("_ci")) {
                    advice.add(info.name + "." + column.name
                            + " compares without regard to case, unlike on Oracle. Give it a _bin collation.");
                }
            }
        }
        List<ColumnInfo> wanted = new ArrayList<>(fixed);
        for (Tokens term : Lexer.scanNeutral(claim.selection.order).split(",")) {
            ColumnInfo column = info.column(term.get(term.endOfName(0) - 1).identifier());
            if (column != null && !wanted.contains(column)) {
                wanted.add(column);
            }
        }
        if (!wanted.isEmpty() && info.indexes.stream().noneMatch(index -> serves(index, fixed, wanted, info))) {
            advice.add("No index serves the scan, so it may read all of " + info.name + ". Add one: CREATE INDEX "
                    + info.name + "_claims ON " + info.name + " ("
                    + wanted.stream().map(column -> column.name).collect(joining(", ")) + ");");
        }
    }

    /** The fixed columns may come in any order, and the key is taken to follow every index. */
    private static boolean serves(IndexInfo index, Set<ColumnInfo> fixed, List<ColumnInfo> wanted, TableInfo table) {
        if (index.unique && fixed.containsAll(index.columns)) {
            return true;
        }
        List<ColumnInfo> columns = new ArrayList<>(index.columns);
        Stream.ofNullable(table.key()).forEach(key -> columns.addAll(key.columns));
        return columns.size() >= wanted.size()
                && fixed.equals(new HashSet<>(columns.subList(0, fixed.size())))
                && columns.subList(fixed.size(), wanted.size()).equals(wanted.subList(fixed.size(), wanted.size()));
    }
}
