package io.skiplocked.sql.definition;

import static java.util.stream.Collectors.toList;

import io.skiplocked.sql.model.Ordinary;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.model.SequenceChange;
import io.skiplocked.sql.model.SequenceSpec;
import io.skiplocked.sql.model.Source;
import io.skiplocked.sql.model.Step;
import io.skiplocked.sql.rule.SequenceRules;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import io.skiplocked.sql.tree.Translation;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;

/** CREATE and DROP SEQUENCE, for the target or for the driver's own table. */
final class SequenceDefinitions {
    private static final int ORACLE_CACHE = 20;
    /** MariaDB allows one less than a long can hold. */
    private static final BigInteger LARGEST = BigInteger.valueOf(Long.MAX_VALUE - 1);

    private SequenceDefinitions() {}

    static Step plan(Tokens tokens, Translation translation, Ordinary typed) throws SQLException {
        int name = Math.max(tokens.skip(2, "IF", "EXISTS"), tokens.skip(2, "IF", "NOT", "EXISTS"));
        int end = tokens.endOfName(name);
        List<String> parts = tokens.slice(name, end).split(".").stream()
                .map(Tokens::toString)
                .collect(toList());
        SequenceSpec spec = tokens.at(0, "CREATE") ? spec(tokens.slice(end, tokens.size()), translation.source) : null;
        if (translation.target.template(Operation.NEXT_VALUE) == null) {
            if (tokens.at(0, "ALTER")) {
                throw Refusal.untranslatable(
                        "ALTER SEQUENCE on " + translation.target.name,
                        "Drop the sequence, and create it with a new START WITH");
            }
            return new SequenceChange(SequenceRules.emulated(parts), spec, name > 2);
        }
        // CACHE is left out: PostgreSQL caches for each session, which would put values far out of order.
        String options = spec == null
                ? " " + tokens.slice(end, tokens.size())
                : (translation.target.has(Target.Feature.INNODB) ? "" : " AS BIGINT") + " START WITH " + spec.start
                        + " INCREMENT BY " + spec.increment + " MINVALUE " + spec.min + " MAXVALUE " + spec.max
                        + (spec.cycles ? " CYCLE" : "");
        return typed.withSql(
                translation.spell(tokens.slice(0, name) + " " + SequenceRules.spelled(parts, translation) + options));
    }

    private static SequenceSpec spec(Tokens options, Source source) throws SQLException {
        long increment = number(options, 1, "INCREMENT");
        long min = number(options, increment > 0 && source != Source.SQLSERVER ? 1 : -LARGEST.longValue(), "MINVALUE");
        long max = number(options, increment > 0 || source == Source.SQLSERVER ? LARGEST.longValue() : -1, "MAXVALUE");
        long start = number(options, increment > 0 ? min : max, "START");
        boolean uncached = options.has("NOCACHE") || options.has("NO", "CACHE") || options.has("ORDER");
        if (increment == 0 || start < min || start > max) {
            throw Refusal.of(
                    "the sequence's INCREMENT is 0, or its START lies outside MINVALUE and MAXVALUE",
                    "Check its options");
        }
        return new SequenceSpec(
                start,
                increment,
                min,
                max,
                options.has("CYCLE") && !options.has("NO", "CYCLE"),
                uncached ? 1 : Math.max(1, number(options, ORACLE_CACHE, "CACHE")));
    }

    /** The number after a word, and after the WITH or BY that may follow it. */
    private static long number(Tokens options, long otherwise, String word) {
        int at = options.find(0, word) + 1;
        int sign = Math.max(options.skip(at, "WITH"), options.skip(at, "BY"));
        Token digits = options.get(options.skip(sign, "-"));
        if (at == 0 || digits.kind != Token.Kind.NUMBER || !digits.text.matches("\\d{1,40}")) {
            return otherwise;
        }
        return new BigInteger(digits.text).min(LARGEST).longValue() * (options.at(sign, "-") ? -1 : 1);
    }
}
