package io.skiplocked.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads a MyBatis mapper's statements, as they are with every {@code if} true and the first choice taken. */
final class MapperFile extends DefaultHandler {
    private static final Set<String> STATEMENTS = Set.of("select", "insert", "update", "delete", "selectKey");
    private static final int MAX_DEPTH = 64;
    private static final int MAX_LENGTH = 1 << 22;

    private record Element(
            String name, String namespace, Map<String, String> attributes, int line, List<Object> children) {
        String attribute(String attribute) {
            return attributes.getOrDefault(attribute, "");
        }
    }

    /** The {@code sql} elements of all mappers, since one may include another's. */
    static final class Fragments {
        private final Map<String, Element> byFullName = new HashMap<>();

        void add(Path file) {
            try {
                read(file, this).all.stream()
                        .filter(element -> element.name().equals("sql"))
                        .forEach(element ->
                                byFullName.put(element.namespace() + "." + element.attribute("id"), element));
            } catch (IOException reportedWhenTheFileIsChecked) {
                // It has no fragments to offer.
            }
        }
    }

    private final Fragments fragments;
    private final Deque<Element> open = new ArrayDeque<>();
    private final List<Element> all = new ArrayList<>();
    private @Nullable Locator locator;
    private int rendered;

    private MapperFile(Fragments fragments) {
        this.fragments = fragments;
    }

    private static MapperFile read(Path file, Fragments fragments) throws IOException {
        MapperFile mapper = new MapperFile(fragments);
        try (InputStream bytes = Files.newInputStream(file)) {
            SAXParserFactory.newInstance().newSAXParser().parse(bytes, mapper);
        } catch (SAXException | ParserConfigurationException e) {
            throw new IOException(
                    (e instanceof SAXParseException at ? "line " + at.getLineNumber() + ": " : "") + e.getMessage(), e);
        }
        return mapper;
    }

    /** Any other XML file has none. */
    static List<Located> statements(Path file, Fragments fragments) throws IOException {
        MapperFile mapper = read(file, fragments);
        List<Located> statements = new ArrayList<>();
        for (Element element : mapper.all.get(0).name().equals("mapper") ? mapper.all : List.<Element>of()) {
            if (STATEMENTS.contains(element.name())) {
                mapper.rendered = 0;
                statements.add(new Located(
                        element.line(),
                        mapper.inside(element, 0)
                                .replaceAll("#\\{[^}]*}", "?")
                                .replaceAll("\\$\\{[^}]*}", "dynamic")
                                .strip()));
            }
        }
        return statements;
    }

    private String inside(Element element, int depth) throws IOException {
        if (depth > MAX_DEPTH || rendered > MAX_LENGTH) {
            throw new IOException("line " + element.line() + ": its elements or includes nest too deeply");
        }
        StringBuilder sql = new StringBuilder();
        for (Object child : element.children()) {
            rendered += child instanceof String text ? text.length() : 1;
            sql.append(child instanceof Element nested ? " " + render(nested, depth + 1) + " " : child);
            if (element.name().equals("choose") && child instanceof Element) {
                break;
            }
        }
        return sql.toString();
    }

    private String render(Element element, int depth) throws IOException {
        return switch (element.name()) {
            case "selectKey", "bind" -> "";
            case "include" -> inside(fragment(element), depth);
            case "where" -> trimmed(inside(element, depth), "WHERE", "AND|OR", "", "");
            case "set" -> trimmed(inside(element, depth), "SET", ",", ",", "");
            case "trim" ->
                trimmed(
                        inside(element, depth),
                        element.attribute("prefix"),
                        element.attribute("prefixOverrides"),
                        element.attribute("suffixOverrides"),
                        element.attribute("suffix"));
            case "foreach" -> element.attribute("open") + inside(element, depth) + element.attribute("close");
            default -> inside(element, depth);
        };
    }

    private Element fragment(Element include) throws IOException {
        String id = include.attribute("refid");
        Element fragment = fragments.byFullName.get(id.contains(".") ? id : include.namespace() + "." + id);
        if (fragment == null) {
            throw new IOException("line " + include.line() + ": the fragment " + id
                    + " is in none of these files. Check its mapper too.");
        }
        return fragment;
    }

    private static String trimmed(String sql, String prefix, String leading, String trailing, String suffix) {
        String body = sql.strip()
                .replaceFirst("(?i)^(" + anyOf(leading) + ")", "")
                .replaceFirst("(?i)(" + anyOf(trailing) + ")$", "");
        return body.isBlank() ? "" : prefix + " " + body + "\n" + suffix;
    }

    private static String anyOf(String words) {
        return Arrays.stream(words.split("\\|", -1))
                .map(String::strip)
                .map(word -> Pattern.quote(word) + (word.matches("\\w+") ? "\\b" : ""))
                .collect(joining("|"));
    }

    /** A mapper names its DTD by a URL, which must not be fetched. */
    @Override
    public InputSource resolveEntity(String publicId, String systemId) {
        return new InputSource(Reader.nullReader());
    }

    @Override
    public void setDocumentLocator(Locator documentLocator) {
        locator = documentLocator;
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes attributes) {
        Map<String, String> values = IntStream.range(0, attributes.getLength())
                .boxed()
                .collect(Collectors.toMap(attributes::getQName, attributes::getValue));
        String namespace = open.isEmpty()
                ? values.getOrDefault("namespace", "")
                : open.element().namespace();
        Element element =
                new Element(name, namespace, values, requireNonNull(locator).getLineNumber(), new ArrayList<>());
        if (!open.isEmpty()) {
            open.element().children().add(element);
        }
        open.push(element);
        all.add(element);
    }

    @Override
    public void endElement(String uri, String localName, String name) {
        open.pop();
    }

    @Override
    public void characters(char[] text, int start, int length) {
        open.element().children().add(new String(text, start, length));
    }
}
