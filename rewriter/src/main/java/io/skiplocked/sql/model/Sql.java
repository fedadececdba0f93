package io.skiplocked.sql.model;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.IntStream;

/** A statement as the target reads it, with a slot for each of its markers. */
public final class Sql {
    public final String text;
    public final List<Slot> slots;

    public Sql(String text, List<Slot> slots) {
        this.text = text;
        this.slots = List.copyOf(slots);
    }

    /** A statement whose markers take the driver's arguments in order. */
    public static Sql withArguments(String text, int arguments) {
        return new Sql(
                text, IntStream.range(0, arguments).mapToObj(Slot::ofArgument).collect(toList()));
    }

    /** Whether its markers are exactly the application's, in the application's order. */
    boolean keepsMarkers(int count) {
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).marker() != i + 1) {
                return false;
            }
        }
        return slots.size() == count;
    }

    @Override
    public String toString() {
        return text;
    }
}
