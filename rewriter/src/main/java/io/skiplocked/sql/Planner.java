package io.skiplocked.sql;

import io.skiplocked.sql.model.Catalog;
import io.skiplocked.sql.model.ColumnInfo;
import io.skiplocked.sql.model.IndexInfo;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Reading;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.rule.Mentions;
import io.skiplocked.sql.source.Effects;
import io.skiplocked.sql.source.Sources;
import io.skiplocked.sql.target.MySqlTarget;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides what the driver does for a text. It keeps no state, so any thread may use it. */
public final class Planner {
    private final Target target;
    private final @Nullable Source source;
    private final boolean rownumCountsUnlocked;

    /** Without a source, each text is taken for Oracle's unless it shows otherwise. */
    public Planner(Target target, @Nullable Source source, boolean rownumCountsUnlocked) {
        this.target = target;
        this.source = source;
        this.rownumCountsUnlocked = rownumCountsUnlocked;
    }

    /** Plans a text whose given markers hold times. Few plans depend on that, and they say so. */
    public Plan plan(String sql, Catalog catalog, Set<Integer> timeMarkers) throws SQLException {
        Sources text = Sources.scan(sql, source, target);
        int markers = text.tokens.count(Token.Kind.MARKER);
        boolean whole = !text.tokens.has(";") || Effects.isProcedural(text.tokens);
        List<Tokens> statements = whole ? List.of(text.tokens) : text.tokens.split(";");
        List<Step> steps = new ArrayList<>(1);
        List<Integer> outMarkers = new ArrayList<>(0);
        Set<String> quotedNames = quotedNames(text.tokens);
        boolean dependsOnBinds = false;
        boolean hasEmptyString = false;
        boolean asTyped = !text.edited && !text.tokens.at(0, ";") && !sql.startsWith("\uFEFF");
        for (Tokens statement : statements) {
            Translation translation = new Translation(target, catalog, text.source, markers);
            StatementPlanner planner = new StatementPlanner(
                    sql, text, new Mentions(statement, translation), rownumCountsUnlocked, timeMarkers);
            steps.addAll(guarded(planner));
            asTyped &= planner.isUnchanged();
            outMarkers.addAll(planner.outMarkers());
            dependsOnBinds |= translation.dependsOnBinds();
            hasEmptyString |= translation.hasEmptyString();
        }
        if (asTyped && steps.size() == 1) {
            Ordinary only = (Ordinary) steps.get(0);
            steps.set(0, only.withSql(new Sql(sql, only.sql.slots)));
        }
        return new Plan(
                steps,
                new Reading(text.source, source == null, hasEmptyString, quotedNames),
                markers,
                outMarkers,
                dependsOnBinds);
    }

    /** Loads the parser's and the rules' classes, which would otherwise hold up the first claim. */
    public static void warmUp() {
        ColumnInfo id = new ColumnInfo("id", ValueType.INTEGER, "int", Set.of());
        TableInfo table = new TableInfo("", "t", List.of(id), List.of(new IndexInfo("k", List.of(id), true)), Set.of());
        try {
            new Planner(new MySqlTarget(false, 50720, "", false), null, false)
                    .plan(
                            "SELECT id FROM t WHERE id > 0 ORDER BY id FOR UPDATE SKIP LOCKED",
                            (schema, name) -> table,
                            Set.of());
        } catch (SQLException e) {
            throw new IllegalStateException("Any version of MySQL can run this", e);
        }
    }

    private static Set<String> quotedNames(Tokens text) {
        Set<String> names = new HashSet<>(0);
        for (Token token : text) {
            if (token.kind == Token.Kind.NAME) {
                names.add(token.value);
            }
        }
        return names;
    }

    private static List<Step> guarded(StatementPlanner planner) throws SQLException {
        try {
            return planner.plan();
        } catch (StackOverflowError | Spelled.TooDeepException e) {
            throw Refusal.of("the statement nests or chains too many operations to be translated", "Simplify it");
        } catch (RuntimeException e) {
            // The parser accepts many shapes that are not SQL, and a rule may trip on one.
            // The cause is left off because its message could quote a literal.
            SQLException refusal = Refusal.of("the statement could not be read", "Check its syntax");
            refusal.setStackTrace(e.getStackTrace());
            throw refusal;
        }
    }
}
