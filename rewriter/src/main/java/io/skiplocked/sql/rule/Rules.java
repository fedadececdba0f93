package io.skiplocked.sql.rule;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every translation rule, in the order in which they apply. */
public final class Rules {
    /** These leave a tree that the parser can read again, so claims are taken apart after them. */
    private static final List<Rule> NAMES = all(NameRules.RULES, LeaseRules.RULES);

    private static final List<Rule> MEANINGS =
            all(TimeRules.RULES, List.of(ShapeRules.UNNAMED_VIEW), RownumRules.RULES, ShapeRules.RULES);

    private static final List<Rule> EVERY = all(NAMES, MEANINGS);
    private static final Set<String> SOURCE_WORDS =
            EVERY.stream().flatMap(rule -> rule.sourceWords.stream()).collect(toSet());
    private static final List<Rule.Sign> SIGNS = EVERY.stream()
            .map(rule -> rule.sign)
            .filter(Objects::nonNull)
            .distinct()
            .collect(toList());

    private Rules() {}

    /** The first word of the statement that only a source has, or null. */
    public static @Nullable String sourceWord(Tokens statement) {
        for (Token token : statement) {
            if (token.isAny(SOURCE_WORDS)) {
                return token.value;
            }
        }
        return null;
    }

    /** Whether any rule might change the statement. */
    public static boolean mayApply(Mentions statement) throws SQLException {
        for (Rule.Sign sign : SIGNS) {
            if (sign.shows(statement)) {
                return true;
            }
        }
        return sourceWord(statement.tokens) != null;
    }

    public static <T> T resolveNames(T tree, Translation translation) throws SQLException {
        return apply(NAMES, tree, translation);
    }

    /** All that is done to a statement in the target's own SQL. */
    public static <T> T hideLease(T tree, Translation translation) throws SQLException {
        return apply(LeaseRules.RULES, tree, translation);
    }

    /** Translates a tree whose names are resolved. */
    public static <T> T translate(T tree, Translation translation) throws SQLException {
        Labels labels = Labels.of(tree);
        T translated = apply(MEANINGS, tree, translation);
        labels.restore();
        RownumRules.refuseLeftovers(translated);
        return translated;
    }

    private static <T> T apply(List<Rule> rules, T tree, Translation translation) throws SQLException {
        return Trees.rewrite(tree, new Scope(translation), (node, scope) -> {
            Object current = node;
            for (Rule rule : rules) {
                current = Objects.requireNonNullElse(rule.apply(current, scope), current);
            }
            return current;
        });
    }

    @SafeVarargs
    private static List<Rule> all(List<Rule>... groups) {
        List<Rule> rules = new ArrayList<>();
        for (List<Rule> group : groups) {
            rules.addAll(group);
        }
        return List.copyOf(rules);
    }
}
