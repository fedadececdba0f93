package io.skiplocked.sql.claim;

import static java.util.Objects.requireNonNull;

import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.target.Target;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Spells each of a claim's statements once. */
final class Spellings {
    final Target target;
    final List<Slot> slots;

    private final Map<List<Object>, Sql> spelled = new ConcurrentHashMap<>();

    Spellings(Target target, List<Slot> slots) {
        this.target = target;
        this.slots = slots;
    }

    /** The statement of that shape, which is whatever its text depends on. */
    Sql of(Supplier<String> neutralSql, Object... shape) {
        return remembered(() -> spell(neutralSql.get()), shape);
    }

    Sql timed(Sql query, int millis) {
        return remembered(() -> requireNonNull(target.timed(query, millis)), query, millis);
    }

    private Sql remembered(Supplier<Sql> statement, Object... shape) {
        List<Object> key = Arrays.asList(shape);
        Sql known = spelled.get(key);
        if (known == null) {
            known = statement.get();
            spelled.put(key, known);
        }
        return known;
    }

    Sql spell(String neutralSql) {
        return target.spell(neutralSql, slots);
    }

    /** A filter that the optimizer cannot use, so that it always goes by the key. */
    static String andChecked(String filter) {
        return filter.isEmpty() ? "" : " AND CASE WHEN " + filter + " THEN 1 ELSE 0 END = 1";
    }
}
