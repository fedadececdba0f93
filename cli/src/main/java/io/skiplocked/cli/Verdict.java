package io.skiplocked.cli;

import io.skiplocked.sql.model.Control;
import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Plan;
import java.util.Locale;

/** What becomes of a statement. */
enum Verdict {
    UNCHANGED,
    TRANSLATED,
    CLAIM,
    REFUSED;

    static Verdict of(String sql, Plan plan) {
        if (!Advice.claims(plan).isEmpty()) {
            return CLAIM;
        }
        boolean same = plan.steps.stream()
                .allMatch(step -> step instanceof Control
                        || (step instanceof Ordinary ordinary && sql.contains(ordinary.sql.text)));
        return same && !plan.steps.isEmpty() ? UNCHANGED : TRANSLATED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
