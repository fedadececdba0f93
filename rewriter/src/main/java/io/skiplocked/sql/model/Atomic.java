package io.skiplocked.sql.model;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Statements that together do what one of the source's does, so that all of them take effect or none. */
public final class Atomic implements Step {
    public final List<Ordinary> changes;
    /** The query whose rows are the result. Without one, the result is the sum of the counts. */
    public final @Nullable Ordinary query;

    public Atomic(List<Ordinary> changes, @Nullable Ordinary query) {
        this.changes = List.copyOf(changes);
        this.query = query;
    }

    @Override
    public List<String> describe() {
        return Stream.concat(changes.stream(), Stream.ofNullable(query))
                .map(statement -> statement.sql.text)
                .collect(toList());
    }
}
