package io.skiplocked.sql.text;

/**
 * The form that SQL has between the scanner and a target's spelling. It has no comments, markers
 * carry their number ({@code ?1}), and quoted text has each awkward character encoded as
 * {@code ~XX}, so that no later step can misread a quote, a backslash or a blank line.
 */
public final class Neutral {
    private static final String AWKWARD = "~'\"`\\\r\n?$";

    private Neutral() {}

    public static String literal(String value) {
        return "'" + encode(value, AWKWARD) + "'";
    }

    public static String name(String identifier) {
        return '"' + encode(identifier, AWKWARD + ".@") + '"';
    }

    /** The identifier behind a bare or quoted neutral name. */
    public static String identifier(String name) {
        return isQuoted(name) ? decode(name.substring(1, name.length() - 1)) : name;
    }

    public static boolean isQuoted(String name) {
        return name.startsWith("\"");
    }

    public static String decode(String encoded) {
        StringBuilder text = new StringBuilder(encoded.length());
        int from = 0;
        for (int at = encoded.indexOf('~'); at >= 0; at = encoded.indexOf('~', from)) {
            text.append(encoded, from, at).append((char) Integer.parseInt(encoded, at + 1, at + 3, 16));
            from = at + 3;
        }
        return text.append(encoded, from, encoded.length()).toString();
    }

    private static String encode(String text, String awkward) {
        StringBuilder encoded = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (awkward.indexOf(c) >= 0) {
                encoded.append('~').append(Character.forDigit(c >> 4, 16)).append(Character.forDigit(c & 15, 16));
            } else {
                encoded.append(c);
            }
        }
        return encoded.toString();
    }
}
