package io.skiplocked.sql.claim;

import static java.util.stream.Collectors.joining;

import io.skiplocked.sql.model.Selection;
import io.skiplocked.sql.model.Slot;
import io.skiplocked.sql.model.Sql;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bound in a filter such as {@code state = 'R' AND due <= ?}: the later its value, the more rows pass. */
final class DueBound {
    /** With any of these, an AND need not part conditions that must all hold. */
    private static final List<String> UNCLEAR = List.of("OR", "XOR", "|", "||", "CASE", "BETWEEN");

    /** The application's marker. */
    final int marker;

    private final List<Tokens> conditions;
    private final Tokens bound;

    private DueBound(int marker, List<Tokens> conditions, Tokens bound) {
        this.marker = marker;
        this.conditions = conditions;
        this.bound = bound;
    }

    /** Null if the filter has none, or the scan also uses its marker in another way. */
    static @Nullable DueBound of(Selection selection, List<Slot> slots, Sql scan) {
        Tokens filter = Lexer.scanNeutral(selection.filter);
        List<Tokens> conditions = UNCLEAR.stream().anyMatch(filter::has) ? List.of() : filter.split("AND");
        for (Tokens condition : conditions) {
            String comparison = condition
                    .slice(condition.endOfName(0), condition.size() - 1)
                    .toString()
                    .replace(" ", "");
            if (condition.last().kind == Token.Kind.MARKER && (comparison.equals("<") || comparison.equals("<="))) {
                int marker =
                        slots.get(Integer.parseInt(condition.last().value) - 1).marker();
                boolean once = scan.slots.stream()
                                .filter(slot -> slot.marker() == marker)
                                .count()
                        == 1;
                return marker > 0 && once ? new DueBound(marker, conditions, condition) : null;
            }
        }
        return null;
    }

    /** The condition with another bound. */
    String upTo(String value) {
        return bound.slice(0, bound.size() - 1) + " " + value;
    }

    /** The whole filter with another bound. */
    String filterUpTo(String value) {
        return conditions.stream()
                .map(each -> each == bound ? upTo(value) : each.toString())
                .collect(joining(" AND "));
    }
}
