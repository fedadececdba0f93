package io.skiplocked.sql.rule;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.text.Neutral;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Scope;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.sf.jsqlparser.statement.ReturningClause;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Hides a lease column that the target cannot make invisible. These rules apply under every source. */
public final class LeaseRules {
    private static final Set<String> BEFORE_STAR = Set.of("SELECT", "DISTINCT", "ALL", "RETURNING", ",", ".");
    private static final Set<String> ROWS = Set.of("VALUES", "VALUE", "SELECT", "WITH");

    static final List<Rule> RULES = List.of(
            Rule.onSign(LeaseRules::showsStar, PlainSelect.class, (select, scope) -> {
                select.setSelectItems(withoutLease(select.getSelectItems(), scope));
                return null;
            }),
            Rule.onSign(LeaseRules::showsStar, ReturningClause.class, (returning, scope) -> {
                List<SelectItem<?>> items = withoutLease(returning, scope);
                returning.clear();
                returning.addAll(items);
                return null;
            }));

    private LeaseRules() {}

    public static boolean showsStar(Mentions statement) throws SQLException {
        Tokens tokens = statement.tokens;
        for (int star = tokens.find(0, "*"); star >= 0; star = tokens.find(star + 1, "*")) {
            if (tokens.get(star - 1).isAny(BEFORE_STAR) || tokens.at(star + 1, "FROM")) {
                return statement.tables().values().stream().anyMatch(TableInfo::showsLease);
            }
        }
        return false;
    }

    private static List<SelectItem<?>> withoutLease(List<SelectItem<?>> items, Scope scope) throws SQLException {
        List<SelectItem<?>> visible = new ArrayList<>();
        for (SelectItem<?> item : items) {
            boolean shows = scope.coveredBy(item.getExpression()).stream()
                    .anyMatch(relation -> relation.table != null && relation.table.showsLease());
            visible.addAll(shows ? scope.expand(List.of(item)) : List.of(item));
        }
        return visible;
    }

    /** Gives an INSERT that lists no columns the list that it means, and returns whether there was one. */
    public static boolean listInsertedColumns(Mentions statement) throws SQLException {
        Tokens tokens = statement.tokens;
        if (!tokens.has("INSERT") && !tokens.at(0, "REPLACE")) {
            return false;
        }
        boolean listed = false;
        for (int i = 1; i < tokens.size(); i++) {
            int end = tokens.at(i - 1, "INTO") || tokens.at(i - 1, "INSERT") ? tokens.endOfName(i) : -1;
            boolean rowsFollow = tokens.get(end).isAny(ROWS) || tokens.at(end, "(", "SELECT");
            TableInfo table = rowsFollow ? statement.tables().get(tokens.get(end - 1)) : null;
            if (table != null && table.showsLease() && !tokens.at(end + 1, "(", ")")) {
                tokens.insert(
                        end,
                        table.visibleColumns().stream()
                                .map(column -> Neutral.name(column.name))
                                .collect(joining(", ", "(", ")")));
                listed = true;
            }
        }
        return listed;
    }
}
