package io.skiplocked.option;

import io.skiplocked.sql.model.Refusal;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A URL and its properties, parted into this driver's options and what the real driver gets. */
public final class DriverUrl {
    public static final String PREFIX = "jdbc:skiplocked:";

    private static final Pattern OPTION =
            Pattern.compile("([?&;])(skiplocked\\.[^=&;]*)=?([^&;]*)", Pattern.CASE_INSENSITIVE);

    public final String realUrl;
    public final Options options;

    private final Map<Object, Object> realProperties;
    private final Map<Option, String> given;

    private DriverUrl(String realUrl, Map<Object, Object> realProperties, Map<Option, String> given)
            throws SQLException {
        this.realUrl = realUrl;
        this.realProperties = realProperties;
        this.given = given;
        this.options = new Options(given);
    }

    public static boolean accepts(String url) {
        return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }

    /** An option in the URL wins over the same one in the properties. */
    public static DriverUrl parse(String url, @Nullable Properties properties) throws SQLException {
        Map<Object, Object> real = new HashMap<>();
        if (properties != null) {
            properties.stringPropertyNames().forEach(name -> real.put(name, properties.getProperty(name)));
            real.putAll(properties);
        }
        Map<Option, String> given = new EnumMap<>(Option.class);
        for (Object name : List.copyOf(real.keySet())) {
            if (name.toString().toLowerCase(Locale.ROOT).startsWith(Option.PREFIX)) {
                given.put(
                        Option.named(name.toString()),
                        String.valueOf(real.remove(name)).trim());
            }
        }
        String rest = url.substring(PREFIX.length());
        if (rest.regionMatches(true, 0, "jdbc:", 0, 5) || rest.regionMatches(true, 0, "skiplocked:", 0, 11)) {
            throw Refusal.of("the URL repeats its prefix", "Write it as jdbc:skiplocked:mysql://host/database");
        }
        for (Matcher option = OPTION.matcher(rest); option.find(); option = OPTION.matcher(rest)) {
            given.put(Option.named(option.group(2)), decode(option.group(3)));
            boolean leadsOthers = option.group(1).equals("?") && rest.startsWith("&", option.end());
            rest = rest.substring(0, option.start() + (leadsOthers ? 1 : 0))
                    + rest.substring(option.end() + (leadsOthers ? 1 : 0));
        }
        return new DriverUrl("jdbc:" + rest, real, given);
    }

    /** Reads properties that may hold nothing but options. */
    public static Options optionsOf(Properties properties) throws SQLException {
        Map<Option, String> given = new EnumMap<>(Option.class);
        for (String name : properties.stringPropertyNames()) {
            given.put(Option.named(name), properties.getProperty(name).trim());
        }
        return new Options(given);
    }

    /** A fresh copy, since drivers change the properties that they are given. */
    public Properties realProperties() {
        Properties properties = new Properties();
        properties.putAll(realProperties);
        return properties;
    }

    /** The same for a side connection, whose few statements Connector/J would otherwise parse at every use. */
    public Properties sideProperties() {
        Properties properties = realProperties();
        if (realUrl.startsWith("jdbc:mysql:")) {
            properties.putIfAbsent("cachePrepStmts", "true");
            properties.putIfAbsent("prepStmtCacheSqlLimit", "4096");
        }
        return properties;
    }

    private static String decode(String value) throws SQLException {
        try {
            return URLDecoder.decode(value, StandardCharsets.UTF_8).trim();
        } catch (IllegalArgumentException e) {
            throw Refusal.of("an option in the URL has a stray %", "Write it as %25");
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DriverUrl
                && realUrl.equals(((DriverUrl) other).realUrl)
                && realProperties.equals(((DriverUrl) other).realProperties)
                && given.equals(((DriverUrl) other).given);
    }

    @Override
    public int hashCode() {
        return Objects.hash(realUrl, given);
    }
}
