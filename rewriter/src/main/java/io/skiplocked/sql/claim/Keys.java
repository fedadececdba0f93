package io.skiplocked.sql.claim;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.ClaimedTable;
import io.skiplocked.sql.target.KeyPart;
import io.skiplocked.sql.target.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Writes the SQL that selects and matches the keys of some tables. A statement's first argument is
 * its row limit, and the keys' values follow, key after key.
 */
final class Keys {
    static final String LABEL = "skiplocked_key_";

    private final List<KeyPart> parts = new ArrayList<>();
    private final Set<KeyPart> optional = new HashSet<>();
    private final boolean innoDb;
    private final int limitMarker;

    Keys(List<ClaimedTable> tables, Target target, int slots, boolean ranges) {
        for (ClaimedTable table : tables) {
            List<KeyPart> key = target.key(table.info, table.alias);
            parts.addAll(key);
            optional.addAll(table.optional && tables.size() > 1 ? key : List.of());
        }
        this.innoDb = ranges && target.has(Target.Feature.INNODB);
        this.limitMarker = slots + 1;
    }

    int width() {
        return parts.size();
    }

    String limit() {
        return "?" + limitMarker;
    }

    /** A marker for one of the arguments that follow so many keys. */
    String after(int keys, int argument) {
        return "?" + (limitMarker + 1 + keys * width() + argument);
    }

    String portable() {
        return labelled(parts.stream().map(part -> part.portable).collect(toList()));
    }

    static String labelled(List<String> keyParts) {
        return IntStream.range(0, keyParts.size())
                .mapToObj(part -> keyParts.get(part) + " AS " + LABEL + part)
                .collect(joining(", "));
    }

    /** The parts that are never null, as stored. */
    List<String> stored() {
        return parts.stream()
                .filter(part -> !optional.contains(part))
                .map(part -> part.stored)
                .collect(toList());
    }

    /**
     * Matches any of so many keys. The extra NULL makes InnoDB read a range, and only then does it
     * let go of a row that fails the rest of the filter.
     */
    String match(int keys, int width, int offset) {
        String range = innoDb ? ", NULL)" : ")";
        if (width() == 1 && optional.isEmpty()) {
            return IntStream.range(0, keys)
                    .mapToObj(key -> value(key * width + offset, 0))
                    .collect(joining(", ", parts.get(0).stored + " IN (", range));
        }
        return IntStream.range(0, keys)
                .mapToObj(key -> matchOne(key * width + offset, range))
                .collect(joining(" OR ", "(", ")"));
    }

    String match(int keys) {
        return match(keys, width(), 0);
    }

    /** The position of a row's key among so many. */
    String position(int keys) {
        return IntStream.range(0, keys)
                .mapToObj(key -> " WHEN " + matchOne(key * width(), ")") + " THEN " + key)
                .collect(joining("", "CASE", " END"));
    }

    /** Matches the key whose position an expression gives. */
    String matchAt(String position, int keys) {
        return IntStream.range(0, width())
                .mapToObj(part -> IntStream.range(0, keys)
                        .mapToObj(key -> " WHEN " + key + " THEN " + value(key * width(), part))
                        .collect(joining("", parts.get(part).stored + " = CASE " + position, " END")))
                .collect(joining(" AND "));
    }

    /** Matches the row that a subquery finds, given all of it but its select list. */
    String matchFound(String subquery) {
        return parts.stream()
                .map(part -> part.stored + " = (SELECT " + part.stored + subquery + ")")
                .collect(joining(" AND "));
    }

    private String matchOne(int first, String range) {
        StringJoiner all = new StringJoiner(" AND ", "(", ")");
        for (int i = 0; i < width(); i++) {
            KeyPart part = parts.get(i);
            String equal =
                    part.stored + (i == width() - 1 ? " IN (" + value(first, i) + range : " = " + value(first, i));
            all.add(optional.contains(part) ? "(" + equal + " OR " + part.stored + " IS NULL)" : equal);
        }
        return all.toString();
    }

    private String value(int first, int part) {
        return parts.get(part).restore("?" + (limitMarker + 1 + first + part));
    }
}
