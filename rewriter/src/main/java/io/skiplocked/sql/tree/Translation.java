package io.skiplocked.sql.tree;

import io.skiplocked.sql.model.Amount;
import io.skiplocked.sql.model.Catalog;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.model.TableInfo;
import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Neutral;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import org.jspecify.annotations.Nullable;

/** What the translation of one statement knows, and the slots that it has handed out. */
public final class Translation {
    public final Target target;
    /** Whose rules the statement's values follow. */
    public final Source source;

    private final Catalog catalog;
    private final List<Slot> slots = new ArrayList<>();

    private final Map<Object, ValueType> types = new HashMap<>();
    private final Map<List<Object>, Expression> once = new HashMap<>();
    private int aliases;
    private @Nullable Set<Integer> timeMarkers;
    private boolean dependsOnBinds;
    private boolean hasEmptyString;
    private boolean rowByRow;

    /** Works out something that may need the catalog. */
    public interface Lookup<T> {
        T get() throws SQLException;
    }

    public Translation(Target target, Catalog catalog, Source source, int markers) {
        this.target = target;
        this.catalog = catalog;
        this.source = source;
        for (int marker = 1; marker <= markers; marker++) {
            slots.add(Slot.ofMarker(marker));
        }
    }

    /** Looks up a table by the neutral names that a statement gives. */
    public @Nullable TableInfo table(@Nullable String schema, String name) throws SQLException {
        return catalog.table(schema == null ? null : stored(schema), stored(name));
    }

    /** The spelling that the target would look for, given a neutral name. */
    public String stored(String name) {
        return Neutral.isQuoted(name) ? Neutral.identifier(name) : target.fold(name);
    }

    /** A marker whose value the driver works out. */
    public Expression marker(Slot slot) {
        slots.add(slot);
        return new JdbcParameter(slots.size(), true, "?");
    }

    public Expression rows(Amount amount) {
        OptionalLong constant = amount.constant();
        return constant.isPresent() ? new LongValue(constant.getAsLong()) : marker(Slot.ofAmount(amount));
    }

    /** Says which markers hold times, for a statement in which a marker could. */
    public void expectTimes(Set<Integer> markers) {
        timeMarkers = markers;
    }

    /** Whether an operand is a marker that holds a time. The plan then depends on what is bound. */
    public boolean isTimeMarker(Expression operand) {
        Expression node = Nodes.bare(operand);
        if (timeMarkers == null || !(node instanceof JdbcParameter)) {
            return false;
        }
        dependsOnBinds = true;
        return timeMarkers.contains(((JdbcParameter) node).getIndex());
    }

    /** Notes that the statement's select list is really the SET clause of a change that goes row by row. */
    public void goRowByRow() {
        rowByRow = true;
    }

    public boolean isRowByRow() {
        return rowByRow;
    }

    public boolean dependsOnBinds() {
        return dependsOnBinds;
    }

    public void noteEmptyString() {
        hasEmptyString = true;
    }

    /** Whether a literal {@code ''} was read as null. */
    public boolean hasEmptyString() {
        return hasEmptyString;
    }

    /** Remembers the type of an operation, so that a long chain is not gone through again at each link. */
    ValueType typeOf(Object node, Lookup<ValueType> type) throws SQLException {
        ValueType known = types.get(node);
        if (known == null) {
            known = type.get();
            types.put(node, known);
        }
        return known;
    }

    /** What was made for this key earlier in the statement, or null the first time. */
    public @Nullable Expression earlier(List<Object> key, Expression made) {
        return once.putIfAbsent(key, made);
    }

    /** A name that nothing else in the statement has. */
    public String newAlias() {
        return "skiplocked_" + ++aliases;
    }

    public List<Slot> slots() {
        return List.copyOf(slots);
    }

    /** The operation as the target spells it; refused under the construct's name if it cannot. */
    public Spelled spell(String construct, Operation operation, ValueType type, Expression... operands)
            throws SQLException {
        return spell(construct, target.template(operation), type, operands);
    }

    public Spelled spell(String construct, @Nullable String template, ValueType type, Expression... operands)
            throws SQLException {
        if (template == null) {
            throw Refusal.untranslatable(construct + " on " + target.name, "Write it in the target's own SQL");
        }
        return Spelled.of(type, template, operands);
    }

    public Sql spell(Object neutralSql) {
        return target.spell(neutralSql.toString(), slots);
    }
}
