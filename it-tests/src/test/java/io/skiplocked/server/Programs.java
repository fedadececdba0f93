package io.skiplocked.server;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds installed programs, and fetches missing ones into a cache folder. */
public final class Programs {
    static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    /** Root's home is closed to the user that PostgreSQL must then run as. */
    private static final Path CACHE =
            ROOT ? Path.of("/var/cache/skiplocked") : Path.of(System.getProperty("user.home"), ".cache", "skiplocked");

    private Programs() {}

    static Optional<Path> installed(String... names) {
        return Stream.concat(Arrays.stream(System.getenv("PATH").split(File.pathSeparator)), Stream.of("/usr/sbin"))
                .flatMap(folder -> Arrays.stream(names).map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The folder of a conda-forge package, such as {@code mysql=5.7}. */
    static Path fromConda(String spec) throws IOException, InterruptedException {
        Path prefix = CACHE.resolve(spec.replace('=', '-'));
        if (Files.notExists(prefix.resolve(".complete"))) {
            Path conda = installed("micromamba", "mamba", "conda")
                    .orElseThrow(() ->
                            new IOException("fetching " + spec + " needs micromamba, mamba or conda on the PATH"));
            delete(prefix);
            run(
                    List.of(
                            conda.toString(),
                            "create",
                            "-q",
                            "-y",
                            "-p",
                            prefix.toString(),
                            "--override-channels",
                            "-c",
                            "conda-forge",
                            spec),
                    Map.of());
            Files.createFile(prefix.resolve(".complete"));
        }
        return prefix;
    }

    /** A folder of a jar on the class path, unpacked. */
    static Path fromJar(String folder, String name) throws IOException, URISyntaxException {
        Path prefix = CACHE.resolve(name);
        if (Files.notExists(prefix.resolve(".complete"))) {
            delete(prefix);
            try (FileSystem jar = FileSystems.newFileSystem(
                            Programs.class.getResource(folder).toURI(), Map.of());
                    Stream<Path> files = Files.walk(jar.getPath(folder))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    Path copy =
                            prefix.resolve(jar.getPath(folder).relativize(file).toString());
                    Files.createDirectories(copy.getParent());
                    Files.copy(file, copy).toFile().setExecutable(true);
                }
            }
            Files.createFile(prefix.resolve(".complete"));
        }
        return prefix;
    }

    public static String run(List<String> command, Map<String, String> environment)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(environment);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command.get(0) + " failed: " + output);
        }
        return output;
    }

    /** The start of a command line for this JVM's own {@code java}. */
    public static List<String> java(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** The command line that runs a class of the tests, with a heap such as {@code 128m}. */
    public static List<String> java(Class<?> main, String heap, String... settings) {
        List<String> command = java(settings);
        command.addAll(List.of(
                "-Xmx" + heap,
                "-Dmariadb.logging.disable=true",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        return command;
    }

    static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            }
        }
    }
}
