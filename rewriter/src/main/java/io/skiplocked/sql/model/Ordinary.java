package io.skiplocked.sql.model;

import java.util.List;
import java.util.Set;

/** A statement that the target runs by itself. */
public final class Ordinary implements Step {
    public final Sql sql;
    public final Effect effect;
    /** Whether the target commits the open transaction when it runs this statement. */
    public final boolean commits;

    /** The names of the tables that a query or change mentions, in upper case. */
    public final Set<String> tables;

    public Ordinary(Sql sql, Effect effect, boolean commits, Set<String> tables) {
        this.sql = sql;
        this.effect = effect;
        this.commits = commits;
        this.tables = Set.copyOf(tables);
    }

    public Ordinary withSql(Sql other) {
        return new Ordinary(other, effect, commits, tables);
    }

    @Override
    public List<String> describe() {
        return List.of(sql.text);
    }
}
