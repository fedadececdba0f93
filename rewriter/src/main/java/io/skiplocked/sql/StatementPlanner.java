package io.skiplocked.sql;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.claim.ClaimReader;
import io.skiplocked.sql.definition.Definitions;
import io.skiplocked.sql.model.Effect;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.rule.LeaseRules;
import io.skiplocked.sql.rule.Mentions;
import io.skiplocked.sql.rule.Rules;
import io.skiplocked.sql.source.Controls;
import io.skiplocked.sql.source.Effects;
import io.skiplocked.sql.source.Lifting;
import io.skiplocked.sql.source.LockRequest;
import io.skiplocked.sql.source.Sources;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.statement.Statement;

/** Plans one statement of a text. */
final class StatementPlanner {
    private final String sql;
    private final Sources text;
    private final Mentions statement;
    private final Tokens tokens;
    private final Translation translation;
    private final boolean rownumCountsUnlocked;
    private final Effect effect;
    private final Ordinary typed;
    private boolean unchanged;

    StatementPlanner(String sql, Sources text, Mentions statement, boolean rownumCountsUnlocked) {
        this.sql = sql;
        this.text = text;
        this.statement = statement;
        this.tokens = statement.tokens;
        this.translation = statement.translation;
        this.rownumCountsUnlocked = rownumCountsUnlocked;
        this.effect = Effects.of(tokens);
        this.typed = new Ordinary(asTyped(), effect, translation.target.commits(tokens, effect), tables());
    }

    /** Whether the plan is the statement itself. */
    boolean isUnchanged() {
        return unchanged;
    }

    List<Step> plan() throws SQLException {
        List<Step> controls = Controls.read(tokens, text.syntax, () -> typed);
        if (controls != null) {
            return controls;
        }
        if (Effects.isDataStatement(tokens) && tokens.last().kind != Token.Kind.BROKEN) {
            return List.of(planData());
        }
        String claimWords = Sources.claimWords(tokens);
        if (claimWords != null
                && (translation.source != Source.TARGET
                        || translation.target.rowLocks != Target.RowLocks.SKIP_LOCKED
                        || tokens.last().kind == Token.Kind.BROKEN)) {
            throw unreadable(claimWords);
        }
        if (effect != Effect.SCHEMA || translation.source == Source.TARGET || Effects.isProcedural(tokens)) {
            return List.of(unchanged());
        }
        String before = tokens.toString();
        boolean respelled = isSpelledOtherwise();
        List<String> definitions = Definitions.translate(tokens, translation);
        if (!respelled && definitions.equals(List.of(before))) {
            return List.of(unchanged());
        }
        return definitions.stream().map(this::changed).collect(toList());
    }

    private Step planData() throws SQLException {
        boolean respelled = isSpelledOtherwise();
        Lifting lifting = text.lift(statement);
        String claimWords = Sources.claimWords(tokens);
        if (claimWords != null) {
            throw unreadable(claimWords);
        }
        boolean own = text.syntax == Source.TARGET && !lifting.hasClaim();
        if (!lifting.hasClaim() && !(own ? LeaseRules.showsStar(statement) : Rules.mayApply(statement))) {
            return respelled || lifting.isChanged() ? changed(tokens) : unchanged();
        }
        Map<Object, LockRequest> locks = new HashMap<>();
        Statement tree = lifting.parse(locks);
        if (tree == null) {
            String construct = lifting.hasClaim()
                    ? "a lock clause (SKIP LOCKED or its kin)"
                    : own ? null : Rules.sourceWord(tokens);
            if (construct != null) {
                throw unreadable(construct);
            }
            return respelled || lifting.isChanged() ? changed(tokens) : unchanged();
        }
        String before = tree.toString();
        Statement named = own ? Rules.hideLease(tree, translation) : Rules.resolveNames(tree, translation);
        if (lifting.hasClaim()) {
            return new ClaimReader(translation, rownumCountsUnlocked).read(named, locks);
        }
        String after = (own ? named : Rules.translate(named, translation)).toString();
        return respelled || lifting.isChanged() || !after.equals(before) ? changed(after) : unchanged();
    }

    /** Whether the target would misread a quote or a marker as it was typed. */
    private boolean isSpelledOtherwise() {
        if (text.syntax == Source.TARGET) {
            return false;
        }
        Target target = translation.target;
        for (Token token : tokens) {
            boolean quoted =
                    token.kind == Token.Kind.STRING || token.kind == Token.Kind.NAME || token.kind == Token.Kind.MARKER;
            if (quoted && !target.spell(token).equals(token.text)) {
                return true;
            }
        }
        return false;
    }

    private Set<String> tables() {
        return Effects.isDataStatement(tokens) ? statement.tableNames() : Set.of();
    }

    private Sql asTyped() {
        List<Slot> slots = new ArrayList<>();
        for (Token token : tokens) {
            if (token.kind == Token.Kind.MARKER) {
                slots.add(Slot.ofMarker(Integer.parseInt(token.value)));
            }
        }
        return new Sql(
                tokens.size() == 0
                        ? sql
                        : sql.substring(tokens.get(0).start, tokens.last().end()),
                slots);
    }

    private Step unchanged() {
        unchanged = true;
        return typed;
    }

    private Step changed(Object neutralSql) {
        return typed.withSql(translation.spell(neutralSql));
    }

    private static SQLException unreadable(String construct) {
        return Refusal.of(
                "the statement has " + construct + ", but could not be read, so nothing was sent",
                "Check its syntax, and use the construct only in a SELECT, UPDATE or DELETE");
    }
}
