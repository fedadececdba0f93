package io.skiplocked.sql.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the driver does for one SQL text. */
public final class Plan {
    public final List<Step> steps;
    public final Reading reading;
    /** How many markers the application's text has. */
    public final int markers;
    /** The markers that take the values of the one row that the plan returns, in turn. */
    public final List<Integer> outMarkers;
    /** Whether the plan would differ if other markers held times. */
    public final boolean dependsOnBinds;
    /** The statement, if the real driver can run the plan alone with the application's binds. */
    public final @Nullable Ordinary direct;

    public Plan(List<Step> steps, Reading reading, int markers, List<Integer> outMarkers, boolean dependsOnBinds) {
        this.steps = List.copyOf(steps);
        this.reading = reading;
        this.markers = markers;
        this.outMarkers = List.copyOf(outMarkers);
        this.dependsOnBinds = dependsOnBinds;
        Step only = steps.size() == 1 && !dependsOnBinds ? steps.get(0) : null;
        this.direct = only instanceof Ordinary && ((Ordinary) only).sql.keepsMarkers(markers) ? (Ordinary) only : null;
    }

    /** Whether the target gets exactly this text, and nothing else happens. */
    public boolean isAsTyped(String sql) {
        return steps.size() == 1 && steps.get(0) instanceof Ordinary && ((Ordinary) steps.get(0)).sql.text.equals(sql);
    }
}
