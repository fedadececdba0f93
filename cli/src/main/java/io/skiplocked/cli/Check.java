package io.skiplocked.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.jr.ob.JSON;
import io.skiplocked.sql.model.Plan;
import io.skiplocked.sql.model.Refusal;
import io.skiplocked.sql.source.Sources;
import io.skiplocked.sql.target.Target;
import io.skiplocked.sql.text.Lexer;
import io.skiplocked.sql.text.Quoting;
import io.skiplocked.sql.text.Token;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Reports what would become of every statement in some files. */
@Command(
        name = "check",
        description =
                "Report each statement of SQL files, MyBatis mappers or folders as unchanged, translated, claim or"
                        + " refused. Nothing is executed. The exit status is 1 if any is refused.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class Check implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Mixin
    Planning planning;

    @Parameters(
            paramLabel = "<path>",
            arity = "1..*",
            description = "Files in UTF-8, or folders with .sql and .xml files.")
    List<Path> paths;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    private final MapperFile.Fragments fragments = new MapperFile.Fragments();

    private record Result(Path file, int line, Verdict verdict, List<String> notes) {}

    @Override
    public Integer call() throws SQLException, IOException {
        List<Result> results = new ArrayList<>();
        try (Planning open = planning) {
            Target target = open.target();
            List<Path> files = files();
            String server = open.server();
            if (server != null && !json) {
                command.commandLine().getOut().println("Server: " + server);
            }
            files.stream().filter(Check::isXml).forEach(fragments::add);
            for (int i = 0; i < files.size(); i++) {
                progress("Checking file " + (i + 1) + " of " + files.size());
                check(files.get(i), target, results);
            }
            progress("");
        }
        if (results.isEmpty()) {
            throw new IOException(
                    "no SQL statement was found. Give .sql files, MyBatis mappers, or folders that hold some.");
        }
        print(results);
        return results.stream().anyMatch(result -> result.verdict() == Verdict.REFUSED)
                ? CommandLine.ExitCode.SOFTWARE
                : CommandLine.ExitCode.OK;
    }

    private List<Path> files() throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path path : paths) {
            try (Stream<Path> tree = Files.walk(path)) {
                tree.filter(file -> !Files.isDirectory(file)
                                && (file.equals(path) || file.toString().matches("(?is).*\\.(sql|xml)")))
                        .sorted()
                        .forEach(files::add);
            }
        }
        return files;
    }

    private void check(Path file, Target target, List<Result> results) throws IOException {
        Quoting quoting = Sources.quoting(planning.source, target);
        List<Located> statements;
        try {
            statements = isXml(file)
                    ? MapperFile.statements(file, fragments)
                    : SqlFile.statements(Files.readString(file), quoting);
        } catch (IOException | SQLException e) {
            String why = e instanceof CharacterCodingException ? "it is not UTF-8. Save it as UTF-8." : e.getMessage();
            results.add(new Result(file, 1, Verdict.REFUSED, List.of("The file cannot be read: " + why)));
            return;
        }
        for (Located statement : statements) {
            results.add(judge(file, statement, quoting));
        }
    }

    private static boolean isXml(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".xml");
    }

    private Result judge(Path file, Located statement, Quoting quoting) throws IOException {
        try {
            if (Lexer.scan(statement.sql(), quoting).last().kind == Token.Kind.BROKEN) {
                throw Refusal.of(
                        "a quote or comment is never closed, so the rest of the file was not checked",
                        "Close it, or name the dialect with --source");
            }
            Plan plan = planning.plan(statement.sql());
            planning.strategies(plan);
            return new Result(
                    file,
                    statement.line(),
                    Verdict.of(statement.sql(), plan),
                    Advice.on(plan, planning.session() != null));
        } catch (SQLException e) {
            return new Result(
                    file,
                    statement.line(),
                    Verdict.REFUSED,
                    List.of(String.valueOf(e.getMessage()).replaceFirst("^skiplocked: ", "")));
        }
    }

    private void print(List<Result> results) throws IOException {
        PrintWriter out = command.commandLine().getOut();
        if (json) {
            out.println(JSON.std
                    .with(JSON.Feature.PRETTY_PRINT_OUTPUT)
                    .asString(results.stream()
                            .map(result -> new TreeMap<>(Map.of(
                                    "file",
                                    result.file().toString(),
                                    "line",
                                    result.line(),
                                    "verdict",
                                    result.verdict().toString(),
                                    "notes",
                                    result.notes())))
                            .toList()));
            return;
        }
        for (Result result : results) {
            out.println(result.file() + ":" + result.line() + ": " + result.verdict());
            result.notes().forEach(note -> out.println("    " + note));
        }
        out.println(Arrays.stream(Verdict.values())
                .map(verdict -> results.stream()
                                .filter(result -> result.verdict() == verdict)
                                .count() + " " + verdict)
                .collect(joining(", ")));
    }

    /** Only for a person at a terminal, and on one line. */
    @SuppressWarnings("SystemConsoleNull")
    private void progress(String text) {
        if (System.console() != null) {
            command.commandLine().getErr().printf("%-40s\r", text).flush();
        }
    }
}
