package io.skiplocked.sql.rule;

import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import java.sql.SQLException;
import java.util.Set;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/** One translation: the nodes that it looks at, and the sign in the text that one may be there. */
final class Rule {
    /** Changes a node in place or returns its replacement; null keeps it. */
    interface Change<T> {
        @Nullable
        Object apply(T node, Scope scope) throws SQLException;
    }

    /** A cheap look at the tokens, which spares most statements the parser. */
    interface Sign {
        boolean shows(Mentions statement) throws SQLException;
    }

    /** Words that only a source has. A statement that cannot be parsed is refused for them. */
    final Set<String> sourceWords;

    final @Nullable Sign sign;
    private final Change<Object> change;

    private <T> Rule(Set<String> sourceWords, @Nullable Sign sign, Class<T> type, Change<T> change) {
        this.sourceWords = sourceWords;
        this.sign = sign;
        this.change = (node, scope) -> type.isInstance(node) ? change.apply(type.cast(node), scope) : null;
    }

    /** A rule for a construct that a word gives away. */
    static <T> Rule onWord(String word, Class<T> type, Change<T> change) {
        return new Rule(Set.of(word), null, type, change);
    }

    static <T> Rule onSign(Sign sign, Class<T> type, Change<T> change) {
        return new Rule(Set.of(), sign, type, change);
    }

    /** A rule for a word that stands where a column could, such as SYSDATE. */
    static Rule pseudoColumn(String name, Change<Column> change) {
        return onWord(
                name,
                Column.class,
                (column, scope) -> Nodes.isPseudoColumn(column, name) && scope.column(column) == null
                        ? change.apply(column, scope)
                        : null);
    }

    @Nullable
    Object apply(Object node, Scope scope) throws SQLException {
        return change.apply(node, scope);
    }
}
