package io.skiplocked.sql.rule;

import io.skiplocked.sql.model.ValueType;
import io.skiplocked.sql.target.MaskPart;
import io.skiplocked.sql.target.Operation;
import io.skiplocked.sql.tree.Nodes;
import io.skiplocked.sql.tree.Spelled;
import io.skiplocked.sql.tree.Translation;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import org.jspecify.annotations.Nullable;

/** One of Oracle's format masks for times, such as {@code YYYY-MM-DD HH24:MI:SS}. */
final class Mask {
    private static final Pattern ELEMENT = Pattern.compile(
            "(?i)\"([^\"]*)\"|([-/,.;: ]+)|(YYYY|RRRR|YY|RR|MON(?!TH)|MM|DDD|DD|DY|HH24|HH12|HH|MI|SS(?!S)|FF[1-9]?|AM|PM|X)");
    private static final Map<String, MaskPart> SYNONYMS =
            Map.of("RRRR", MaskPart.YYYY, "RR", MaskPart.YY, "HH", MaskPart.HH12, "PM", MaskPart.AM);
    private static final DateTimeFormatter ISO = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    /** As typed, or in quotes if it is plain text. */
    private final List<String> elements = new ArrayList<>();

    Mask(String mask, Call call) throws SQLException {
        Matcher element = ELEMENT.matcher(mask);
        for (int at = 0; at < mask.length(); at = element.end()) {
            if (!element.region(at, mask.length()).lookingAt()) {
                throw call.refusal(
                        "with an element that the driver does not know at position " + (at + 1) + " of its mask",
                        "Use YYYY, YY, MM, MON, DD, DDD, DY, HH24, HH12, MI, SS, FF and AM");
            }
            boolean plain = element.group(3) == null || element.group(3).equalsIgnoreCase("X");
            elements.add(
                    plain
                            ? '"' + Objects.toString(element.group(1), Objects.toString(element.group(2), "."))
                            : element.group(3));
        }
    }

    /** The expression that prints a time. */
    Expression format(Expression time, Call call) throws SQLException {
        Translation translation = call.scope.translation;
        List<Expression> texts = new ArrayList<>();
        for (String element : elements) {
            String upper = element.toUpperCase(Locale.ROOT);
            if (element.startsWith("\"")) {
                texts.add(Nodes.text(element.substring(1)));
                continue;
            }
            MaskPart part = upper.startsWith("FF")
                    ? MaskPart.FF6
                    : SYNONYMS.containsKey(upper) ? SYNONYMS.get(upper) : MaskPart.valueOf(upper);
            Expression text = translation.spell(
                    call.name + " with " + upper, translation.target.format(part), ValueType.TEXT, call.time(time));
            if (upper.matches("FF\\d")) {
                text = part(call.concat(List.of(text, Nodes.text("000"))), 1, upper.charAt(2) - '0', call);
            } else if (upper.matches("MON|DY|AM|PM") && !element.substring(0, 2).equals(upper.substring(0, 2))) {
                // The text takes the case of the element's first two letters.
                Expression lower = Spelled.of(ValueType.TEXT, "LOWER({0})", text);
                text = Character.isLowerCase(element.charAt(0))
                        ? lower
                        : call.concat(List.of(part(text, 1, 1, call), part(lower, 2, 2, call)));
            }
            texts.add(text);
        }
        return call.concat(texts);
    }

    private static Expression part(Expression text, int from, int length, Call call) throws SQLException {
        return call.spell(Operation.SUBSTRING, ValueType.TEXT, text, new LongValue(from), new LongValue(length));
    }

    boolean namesMonthAndYear() {
        String all = String.join(" ", elements).toUpperCase(Locale.ROOT);
        return all.matches(".*(YY|RR).*") && all.matches(".*(MM|MON|DDD).*");
    }

    /** Reads a text as Oracle would, and gives the time in ISO form. Fields that it leaves out at the end are zero. */
    @Nullable
    String parse(@Nullable String text) throws SQLException {
        if (text == null || text.isBlank()) {
            return null;
        }
        Map<String, String> fields = new HashMap<>();
        String rest = text.trim();
        for (String element : elements) {
            String upper = element.toUpperCase(Locale.ROOT);
            String shape = upper.startsWith("\"")
                    ? (upper.matches("\"\\W*") ? "\\W*" : Pattern.quote(element.substring(1)))
                    : upper.matches("MON|DY")
                            ? "[a-z]+"
                            : upper.matches("AM|PM")
                                    ? "[ap]m"
                                    : "\\d{1,"
                                            + (upper.startsWith("FF")
                                                    ? 9
                                                    : upper.matches("YYYY|RRRR|DDD") ? upper.length() : 2)
                                            + "}";
            Matcher value = Pattern.compile(shape, Pattern.CASE_INSENSITIVE).matcher(rest);
            if (!value.lookingAt()) {
                break;
            }
            fields.put(
                    upper.startsWith("FF") ? "FF" : upper.equals("PM") ? "AM" : upper.equals("HH") ? "HH12" : upper,
                    value.group().toUpperCase(Locale.ROOT));
            rest = rest.substring(value.end());
        }
        try {
            if (rest.isEmpty()) {
                return ISO.format(date(fields).atTime(time(fields)));
            }
        } catch (DateTimeException | NumberFormatException e) {
            // The cause would quote the value.
            throw mismatch();
        }
        throw mismatch();
    }

    private static LocalDate date(Map<String, String> fields) {
        String year = Stream.of("YYYY", "RRRR", "YY", "RR")
                .map(fields::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
        int number = Integer.parseInt(year);
        if (year.length() <= 2 && !fields.containsKey("YYYY")) {
            number += number >= 50 && !fields.containsKey("YY") ? 1900 : 2000;
        }
        if (fields.containsKey("DDD")) {
            return LocalDate.ofYearDay(number, Integer.parseInt(fields.get("DDD")));
        }
        String name = fields.get("MON");
        int month = name == null
                ? Integer.parseInt(fields.getOrDefault("MM", ""))
                : Stream.of(Month.values())
                        .filter(each -> name.length() >= 3 && each.name().startsWith(name))
                        .mapToInt(Month::getValue)
                        .findFirst()
                        .orElse(0);
        return LocalDate.of(number, month, Integer.parseInt(fields.getOrDefault("DD", "1")));
    }

    private static LocalTime time(Map<String, String> fields) {
        int hour = Integer.parseInt(fields.getOrDefault("HH24", "0"));
        if (fields.containsKey("HH12")) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(Integer.parseInt(fields.get("HH12")));
            hour = fields.containsKey("AM") ? hour % 12 + ("PM".equals(fields.get("AM")) ? 12 : 0) : hour;
        }
        return LocalTime.of(
                hour,
                Integer.parseInt(fields.getOrDefault("MI", "0")),
                Integer.parseInt(fields.getOrDefault("SS", "0")),
                Integer.parseInt((fields.getOrDefault("FF", "") + "000000000").substring(0, 9)));
    }

    private static SQLException mismatch() {
        return new SQLDataException(
                "skiplocked: a text is no valid time in the format of its mask (ORA-01861).", "22008", 1861);
    }
}
