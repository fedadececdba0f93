package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Scope;
import java.sql.SQLException;
import java.util.Set;
import net.sf.jsqlparser.expression.Function;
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

    /** A rule for calls of a function that only a source has, with so many arguments. */
    static Rule function(String name, int least, int most, Change<Call> change) {
        return onWord(
                name, Function.class, (function, scope) -> Call.apply(function, name, least, most, scope, change));
    }

    /** The same for a function that targets have too, with another meaning than it has in this source. */
    static Rule function(Source source, String name, int least, int most, Change<Call> change) {
        return new Rule(
                Set.of(),
                new WordSign(source, name),
                Function.class,
                (function, scope) -> scope.translation.source == source
                        ? Call.apply(function, name, least, most, scope, change)
                        : null);
    }

    /** A word that matters in one source. The rules' signs of this kind are all looked for in one pass. */
    static final class WordSign implements Sign {
        final Source source;
        final String word;

        WordSign(Source source, String word) {
            this.source = source;
            this.word = word;
        }

        @Override
        public boolean shows(Mentions statement) {
            return statement.translation.source == source && statement.tokens.has(word);
        }
    }

    /** A rule that refuses a function. */
    static Rule refused(String name, String wayOut) {
        return onWord(name, Function.class, (function, scope) -> {
            if (Nodes.name(function).equals(name)) {
                throw Refusal.untranslatable(name, wayOut);
            }
            return null;
        });
    }

    @Nullable
    Object apply(Object node, Scope scope) throws SQLException {
        return change.apply(node, scope);
    }
}
