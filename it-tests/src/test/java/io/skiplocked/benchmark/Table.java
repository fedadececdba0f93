package io.skiplocked.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.stream.Stream;

/** Prints Markdown tables as their figures come in. */
final class Table {
    private Table() {}

    static void start(String... headings) {
        System.out.printf("%n| %s |%n|%s%n", String.join(" | ", headings), " --- |".repeat(headings.length));
    }

    static void row(Object... cells) {
        System.out.println(Stream.of(cells).map(String::valueOf).collect(joining(" | ", "| ", " |")));
    }

    static String figure(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
