package io.skiplocked.sql.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** A statement's tokens, with the searches and edits that readers need before parsing. */
public final class Tokens implements Iterable<Token> {
    private final List<Token> list;

    Tokens(List<Token> list) {
        this.list = list;
    }

    public int size() {
        return list.size();
    }

    /** The token at an index, or one that matches nothing if the index is outside. */
    public Token get(int index) {
        return index >= 0 && index < list.size() ? list.get(index) : Token.NONE;
    }

    public Token last() {
        return get(size() - 1);
    }

    /** Every token of every text is asked about dozens of words, so the common cases make no array. */
    public boolean at(int index, String word) {
        return get(index).is(word);
    }

    public boolean at(int index, String first, String second) {
        return at(index, first) && at(index + 1, second);
    }

    /** Whether these words or symbols stand in a row from the index. */
    public boolean at(int index, String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!get(index + i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    /** The index past these words if they stand at the index, else the index itself. */
    public int skip(int index, String... words) {
        return at(index, words) ? index + words.length : index;
    }

    /** The first index from {@code from} on where the words stand in a row, or -1. */
    public int find(int from, String... words) {
        int first = words[0].hashCode();
        for (int i = Math.max(0, from); i < list.size(); i++) {
            if (list.get(i).hash == first && at(i, words)) {
                return i;
            }
        }
        return -1;
    }

    public boolean has(String... words) {
        return find(0, words) >= 0;
    }

    /** The first of the words at the nesting level of {@code from}, or else the end of that level. */
    public int nextAtLevel(int from, Set<String> words) {
        int depth = 0;
        for (int i = from; i < size(); i++) {
            Token token = list.get(i);
            if (depth == 0 && (token.is(")") || token.isAny(words))) {
                return i;
            }
            depth += nesting(token);
        }
        return size();
    }

    /** The index of the parenthesis that closes the level of {@code from}, or the size. */
    public int endOfLevel(int from) {
        return nextAtLevel(from, Set.of());
    }

    /** The index of the first token at the nesting level of {@code from}. */
    public int startOfLevel(int from) {
        int depth = 0;
        for (int i = from - 1; i >= 0; i--) {
            depth -= nesting(list.get(i));
            if (depth < 0) {
                return i + 1;
            }
        }
        return 0;
    }

    /** The index past a name of one or more dotted parts. */
    public int endOfName(int from) {
        int end = from + 1;
        while (at(end, ".") && get(end + 1).isIdentifier()) {
            end += 2;
        }
        return end;
    }

    public int deepestNesting() {
        int depth = 0;
        int deepest = 0;
        for (Token token : list) {
            depth += nesting(token);
            deepest = Math.max(deepest, depth);
        }
        return deepest;
    }

    public int count(Token.Kind kind) {
        int count = 0;
        for (Token token : list) {
            count += token.kind == kind ? 1 : 0;
        }
        return count;
    }

    /** The non-empty parts between separators that stand outside parentheses. */
    public List<Tokens> split(String separator) {
        List<Tokens> parts = new ArrayList<>(1);
        int depth = 0;
        int from = 0;
        for (int i = 0; i <= size(); i++) {
            if (i == size() || (depth == 0 && list.get(i).is(separator))) {
                if (i > from) {
                    parts.add(slice(from, i));
                }
                from = i + 1;
            }
            depth += nesting(get(i));
        }
        return parts;
    }

    public Tokens slice(int from, int to) {
        int end = Math.min(to, size());
        return new Tokens(new ArrayList<>(list.subList(Math.min(from, end), end)));
    }

    /** Replaces a range with {@link Neutral} SQL, and returns the index past it. */
    public int replace(int from, int to, String neutralSql) {
        List<Token> replacement = Lexer.scanNeutral(" " + neutralSql).list;
        remove(from, to);
        list.addAll(from, replacement);
        return from + replacement.size();
    }

    public int insert(int index, String neutralSql) {
        return replace(index, index, neutralSql);
    }

    public void insert(int index, Token token) {
        list.add(index, token);
    }

    /** Moves a range to an index outside it, counted as before the move. */
    public void move(int from, int to, int index) {
        Collections.rotate(
                index < from ? list.subList(index, to) : list.subList(from, index),
                index < from ? to - from : from - to);
    }

    public void remove(int from, int to) {
        list.subList(from, Math.min(to, size())).clear();
    }

    @Override
    public Iterator<Token> iterator() {
        return list.iterator();
    }

    /** The tokens as {@link Neutral} SQL. */
    @Override
    public String toString() {
        StringBuilder sql = new StringBuilder();
        Token previous = Token.NONE;
        for (Token token : list) {
            // Edits may have removed what stood between two tokens.
            boolean touching = previous.end() == token.start || token.is(",") || token.is(")");
            if (sql.length() > 0 && (token.spaced || !touching)) {
                sql.append(' ');
            }
            sql.append(token);
            previous = token;
        }
        return sql.toString();
    }

    private static int nesting(Token token) {
        return token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }
}
