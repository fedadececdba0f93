package io.skiplocked.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code skiplocked} command. */
@Command(
        name = "skiplocked",
        description = "SKIP LOCKED for databases that lack it.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {Demo.class, Explain.class, Check.class, LeaseCommand.class})
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // MariaDB's driver would print each error that the locker expects and handles.
        System.setProperty("mariadb.logging.disable", "true");
        System.exit(commandLine().execute(args));
    }

    /** A failure of the database or of a file is the user's to fix, so it gets one line and no stack trace. */
    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    Throwable cause = error instanceof ExecutionException || error instanceof UncheckedIOException
                            ? error.getCause()
                            : error;
                    if (!(cause instanceof SQLException || cause instanceof IOException)) {
                        throw error;
                    }
                    String message = cause instanceof NoSuchFileException
                            ? "no such file: " + cause.getMessage()
                            : (cause instanceof AccessDeniedException ? "no permission to read " : "")
                                    + cause.getMessage();
                    command.getErr().println(message.startsWith("skiplocked: ") ? message : "skiplocked: " + message);
                    return CommandLine.ExitCode.SOFTWARE;
                });
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"skiplocked " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
