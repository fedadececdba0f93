package io.skiplocked.sql.rule;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Parser;
import io.skiplocked.sql.tree.Relation;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.WithItem;

/** Turns common table expressions into inline views. */
public final class CommonTables {
    private CommonTables() {}

    /** The first use of each gets the query itself, and later uses get copies. */
    public static void inline(Statement statement, Translation translation) throws SQLException {
        Set<WithItem<?>> used = new HashSet<>();
        Trees.rewrite(statement, new Scope(translation), (node, scope) -> {
            WithItem<?> common = node instanceof Table ? scope.commonTable((Table) node) : null;
            if (common != null) {
                return view(common, (Table) node, used.add(common), scope);
            }
            if (!Scope.commonTables(node).isEmpty()) {
                Scope.commonTables(node).clear();
            }
            return null;
        });
    }

    private static ParenthesedSelect view(WithItem<?> common, Table use, boolean first, Scope scope)
            throws SQLException {
        boolean recursive = Trees.find(common.getParenthesedStatement(), Table.class).stream()
                .anyMatch(table -> Nodes.upper(table.getName()).equals(Nodes.upper(common.getAliasName())));
        if (!(common.getParenthesedStatement() instanceof Select)
                || (recursive && scope.translation.table(null, common.getAliasName()) == null)) {
            throw Refusal.untranslatable(
                    "a recursive or changing WITH clause here", "Run it as a statement of its own");
        }
        Select query = first
                ? common.getSelect().getSelect()
                : (Select) Parser.parse(common.getSelect().getSelect().toString());
        List<SelectItem<?>> names = Nodes.orEmpty(common.getWithItemList());
        if (!names.isEmpty()) {
            PlainSelect block = requireNonNull(Nodes.firstBlock(query));
            block.setSelectItems(scope.enter(block).expand(block.getSelectItems()));
            for (int i = 0; i < Math.min(names.size(), block.getSelectItems().size()); i++) {
                block.getSelectItems().get(i).setAlias(new Alias(names.get(i).toString()));
            }
        }
        return new ParenthesedSelect().withSelect(query).withAlias(new Alias(Relation.aliasOf(use), false));
    }
}
