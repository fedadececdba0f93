package io.skiplocked.sql;

import io.skiplocked.sql.claim.ClaimReader;
import io.skiplocked.sql.definition.Definitions;
import io.skiplocked.sql.model.Effect;
import io.skiplocked.sql.model.Locking;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.rule.ChangeRules;
import io.skiplocked.sql.rule.InsertedRows;
import io.skiplocked.sql.rule.LeaseRules;
import io.skiplocked.sql.rule.Mentions;
import io.skiplocked.sql.rule.Merges;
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
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.merge.Merge;

/** Plans one statement of a text. */
final class StatementPlanner {
    private final Sources text;
    private final Mentions statement;
    private final Tokens tokens;
    private final Translation translation;
    private final boolean rownumCountsUnlocked;
    private final Set<Integer> timeMarkers;
    private final Ordinary typed;
    /** Whether the statement is in the target's own SQL. */
    private final boolean own;

    private List<Integer> outMarkers = List.of();
    private boolean unchanged;

    StatementPlanner(
            String sql, Sources text, Mentions statement, boolean rownumCountsUnlocked, Set<Integer> timeMarkers) {
        this.text = text;
        this.statement = statement;
        this.tokens = statement.tokens;
        this.translation = statement.translation;
        this.rownumCountsUnlocked = rownumCountsUnlocked;
        this.timeMarkers = timeMarkers;
        this.own = text.syntax == Source.TARGET;
        Effect effect = Effects.of(tokens);
        this.typed = new Ordinary(
                asTyped(sql),
                effect,
                translation.target.commits(tokens, effect),
                Effects.isDataStatement(tokens) ? statement.tableNames() : Set.of());
    }

    /** Whether the plan is the statement itself. */
    boolean isUnchanged() {
        return unchanged;
    }

    List<Integer> outMarkers() {
        return outMarkers;
    }

    List<Step> plan() throws SQLException {
        List<Step> settings = text.settings(tokens);
        List<Step> controls = settings != null ? settings : Controls.read(tokens, text.syntax, () -> typed);
        if (controls != null) {
            return controls;
        }
        boolean broken = tokens.last().kind == Token.Kind.BROKEN;
        if (Effects.isDataStatement(tokens) && !broken) {
            return List.of(planData());
        }
        String claimWords = Sources.claimWords(tokens);
        if (claimWords != null && (broken || !own || translation.target.rowLocks != Target.RowLocks.SKIP_LOCKED)) {
            throw unreadable(claimWords);
        }
        return typed.effect != Effect.SCHEMA || own || broken || Effects.isProcedural(tokens)
                ? List.of(unchanged())
                : planDefinition();
    }

    private List<Step> planDefinition() throws SQLException {
        String before = translation.spell(tokens).text;
        boolean respelled = isSpelledOtherwise();
        text.lift(statement);
        List<Step> steps = Definitions.plan(statement, typed);
        boolean same = steps.size() == 1
                && steps.get(0) instanceof Ordinary
                && ((Ordinary) steps.get(0)).sql.text.equals(before);
        return same && !respelled ? List.of(unchanged()) : steps;
    }

    private Step planData() throws SQLException {
        boolean respelled = isSpelledOtherwise();
        Lifting lifting = text.lift(statement);
        outMarkers = lifting.outMarkers;
        String claimWords = Sources.claimWords(tokens);
        if (claimWords != null) {
            throw unreadable(claimWords);
        }
        boolean needsTree = lifting.hasClaim()
                || (own
                        ? LeaseRules.showsStar(statement)
                        : tokens.has("RETURNING") || tokens.at(0, "MERGE") || Rules.mayApply(statement));
        Map<Object, LockRequest> locks = new HashMap<>();
        Statement tree = needsTree ? lifting.parse(locks) : null;
        if (tree == null) {
            String construct = lifting.hasClaim()
                    ? "a lock clause (SKIP LOCKED or its kin)"
                    : own || !needsTree ? null : Rules.sourceWord(tokens);
            if (construct != null) {
                throw unreadable(construct);
            }
            return respelled || lifting.isChanged() ? typed.withSql(translation.spell(tokens)) : unchanged();
        }
        if (translation.source != Source.TARGET && Rules.mayBindTimes(statement)) {
            translation.expectTimes(timeMarkers);
        }
        return planTree(tree, locks, respelled || lifting.isChanged());
    }

    private Step planTree(Statement tree, Map<Object, LockRequest> locks, boolean changed) throws SQLException {
        if (locks.isEmpty() && !own && ChangeRules.needsClaim(tree, translation)) {
            locks.put(tree, LockRequest.of(Locking.waiting(Locking.Strength.NO_KEY)));
        }
        if (!locks.isEmpty()) {
            return new ClaimReader(translation, locks, rownumCountsUnlocked).read(tree);
        }
        if (tree instanceof Merge && !own) {
            return Merges.plan((Merge) tree, translation, typed);
        }
        if (tree instanceof Insert && !own && ((Insert) tree).getReturningClause() != null) {
            return InsertedRows.plan(Rules.resolveNames((Insert) tree, translation), translation, typed);
        }
        String before = tree.toString();
        String after = (own
                        ? Rules.hideLease(tree, translation)
                        : Rules.translate(Rules.resolveNames(tree, translation), translation))
                .toString();
        return changed || !after.equals(before) ? typed.withSql(translation.spell(after)) : unchanged();
    }

    /** Whether the target would misread a quote or a marker as it was typed. */
    private boolean isSpelledOtherwise() {
        for (Token token : own ? List.<Token>of() : tokens) {
            boolean quoted =
                    token.kind == Token.Kind.STRING || token.kind == Token.Kind.NAME || token.kind == Token.Kind.MARKER;
            if (quoted && !translation.target.spell(token).equals(token.text)) {
                return true;
            }
        }
        return false;
    }

    private Sql asTyped(String sql) {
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

    private static SQLException unreadable(String construct) {
        return Refusal.of(
                "the statement has " + construct + ", but could not be read, so nothing was sent",
                "Check its syntax, and use the construct only in a SELECT, INSERT, UPDATE or DELETE");
    }
}
