package io.skiplocked.cli;

import io.skiplocked.sql.model.Control;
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
        boolean endsTransaction = plan.steps.size() == 1
                && plan.steps.get(0) instanceof Control control
                && (control.kind == Control.Kind.COMMIT || control.kind == Control.Kind.ROLLBACK);
        return endsTransaction || plan.isAsTyped(sql) ? UNCHANGED : TRANSLATED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
