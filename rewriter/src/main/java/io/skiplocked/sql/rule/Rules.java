package io.skiplocked.sql.rule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Scope;
import io.skiplocked.sql.tree.Translation;
import io.skiplocked.sql.tree.Trees;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import net.sf.jsqlparser.statement.Statement;
import org.jspecify.annotations.Nullable;

/** Every translation rule, in the order in which they apply. */
public final class Rules {
    /** These leave a tree that the parser can read again, so claims are taken apart after them. */
    private static final List<Rule> NAMES = all(NameRules.RULES, LeaseRules.RULES, OuterJoins.RULES);

    private static final List<Rule> MEANINGS = all(
            TextRules.RULES,
            SqlServerRules.RULES,
            TimeRules.RULES,
            TimeArithmetic.RULES,
            ValueRules.RULES,
            SequenceRules.RULES,
            RowIdRules.RULES,
            OrderRules.RULES,
            List.of(ShapeRules.UNNAMED_VIEW),
            RownumRules.RULES,
            ShapeRules.RULES,
            ChangeRules.RULES);

    private static final List<Rule> EVERY = all(NAMES, MEANINGS);
    private static final Set<String> SOURCE_WORDS =
            EVERY.stream().flatMap(rule -> rule.sourceWords.stream()).collect(toSet());
    private static final List<Rule.Sign> SIGNS = EVERY.stream()
            .map(rule -> rule.sign)
            .filter(sign -> sign != null && !(sign instanceof Rule.WordSign))
            .distinct()
            .collect(toList());
    /** The words that call for the parser, in each source. */
    private static final Map<Source, Set<String>> WORDS = new EnumMap<>(Source.class);

    static {
        for (Source source : Source.values()) {
            WORDS.put(source, new HashSet<>(SOURCE_WORDS));
        }
        EVERY.stream()
                .map(rule -> rule.sign)
                .filter(Rule.WordSign.class::isInstance)
                .map(Rule.WordSign.class::cast)
                .forEach(sign -> requireNonNull(WORDS.get(sign.source)).add(sign.word));
    }

    private Rules() {}

    /** The first word of the statement that only a source has, or null. */
    public static @Nullable String sourceWord(Tokens statement) {
        for (int i = 0; i < statement.size(); i++) {
            if (statement.get(i).isAny(SOURCE_WORDS) && !statement.at(i - 1, "AS")) {
                return statement.get(i).value;
            }
        }
        return statement.has("(", "+", ")") ? "(+)" : statement.has("||") ? "||" : null;
    }

    /** Whether any rule might change the statement. */
    public static boolean mayApply(Mentions statement) throws SQLException {
        for (Rule.Sign sign : SIGNS) {
            if (sign.shows(statement)) {
                return true;
            }
        }
        return statement.hasAny(requireNonNull(WORDS.get(statement.translation.source)));
    }

    /** Whether a marker of the statement could hold a time that takes part in arithmetic. */
    public static boolean mayBindTimes(Mentions statement) throws SQLException {
        return statement.tokens.count(Token.Kind.MARKER) > 0 && TimeArithmetic.involvesTime(statement);
    }

    public static <T> T resolveNames(T tree, Translation translation) throws SQLException {
        if (tree instanceof Statement && !translation.target.has(Target.Feature.COMMON_TABLES)) {
            CommonTables.inline((Statement) tree, translation);
        }
        return apply(NAMES, tree, translation);
    }

    /** All that is done to a statement in the target's own SQL. */
    public static <T> T hideLease(T tree, Translation translation) throws SQLException {
        return apply(LeaseRules.RULES, tree, translation);
    }

    /** Translates a tree whose names are resolved. */
    public static <T> T translate(T tree, Translation translation) throws SQLException {
        Labels labels = new Labels(tree, translation);
        T translated = apply(MEANINGS, tree, translation);
        labels.restore();
        RownumRules.refuseLeftovers(translated);
        TimeArithmetic.refuseIntervalResults(translated, new Scope(translation));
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
