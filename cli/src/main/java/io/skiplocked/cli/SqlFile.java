package io.skiplocked.cli;

import io.skiplocked.sql.source.Effects;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Quoting;
import io.skiplocked.sql.text.Token;
import io.skiplocked.sql.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits a script at its semicolons, and at lines that hold only {@code /} or {@code GO}. */
final class SqlFile {
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\\h*(/|GO(\\h+\\d+)?)\\h*(--.*)?");

    private SqlFile() {}

    static List<Located> statements(String script, Quoting quoting) throws SQLException {
        String text = script.replace("\uFEFF", "").replaceAll("\r\n?", "\n");
        Tokens tokens = Lexer.scan(text, quoting);
        List<Located> statements = new ArrayList<>();
        int line = 1;
        int counted = 0;
        for (int from = 0; from < tokens.size(); ) {
            int end = from;
            // A block's own semicolons do not end it.
            boolean block = startsBlock(tokens.slice(from, from + 8));
            while (end < tokens.size() && !isSeparator(tokens.get(end), text) && (block || !tokens.at(end, ";"))) {
                end++;
            }
            if (end > from) {
                line += (int) text.substring(counted, tokens.get(from).start)
                        .chars()
                        .filter(c -> c == '\n')
                        .count();
                counted = tokens.get(from).start;
                statements.add(new Located(
                        line, text.substring(counted, tokens.get(end - 1).end())));
            }
            from = end + (tokens.at(end, "GO") && tokens.get(end + 1).kind == Token.Kind.NUMBER ? 2 : 1);
        }
        return statements;
    }

    private static boolean startsBlock(Tokens start) {
        return (start.at(0, "CREATE") && Effects.isProcedural(start) && start.count(Token.Kind.STRING) == 0)
                || Effects.opensBlock(start);
    }

    private static boolean isSeparator(Token token, String text) {
        if (!token.is("/") && !token.is("GO")) {
            return false;
        }
        int end = text.indexOf('\n', token.start);
        return SEPARATOR_LINE
                .matcher(text)
                .region(text.lastIndexOf('\n', token.start) + 1, end < 0 ? text.length() : end)
                .matches();
    }
}
