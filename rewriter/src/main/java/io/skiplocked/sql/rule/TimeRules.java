package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.Operation;
import java.util.List;

/** The clock. */
final class TimeRules {
    static final List<Rule> RULES =
            List.of(clock("SYSDATE", Operation.NOW_SECONDS), clock("SYSTIMESTAMP", Operation.NOW));

    private TimeRules() {}

    private static Rule clock(String name, Operation operation) {
        return Rule.pseudoColumn(name, (column, scope) -> scope.translation.spell(name, operation, ValueType.TIME));
    }
}
