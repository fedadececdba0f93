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
import java.util.List;
import java.util.OptionalLong;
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

    private int aliases;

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
        String template = target.template(operation);
        if (template == null) {
            throw Refusal.untranslatable(construct + " on " + target.name, "Write it in the target's own SQL");
        }
        return Spelled.of(type, template, operands);
    }

    public Sql spell(Object neutralSql) {
        return target.spell(neutralSql.toString(), slots);
    }
}
