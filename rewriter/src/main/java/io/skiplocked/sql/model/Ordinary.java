package io.skiplocked.sql.model;

import java.util.List;

/** A statement that the target runs by itself. */
public final class Ordinary implements Step {
    public final Sql sql;
    public final Effect effect;
    /** Whether the target commits the open transaction when it runs this statement. */
    public final boolean commits;

    public Ordinary(Sql sql, Effect effect, boolean commits) {
        this.sql = sql;
        this.effect = effect;
        this.commits = commits;
    }

    @Override
    public List<String> describe() {
        return List.of(sql.text);
    }
}
