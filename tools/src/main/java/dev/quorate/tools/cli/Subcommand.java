package dev.quorate.tools.cli;

import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The base of every command, and of every group of commands. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields
public abstract class Subcommand {
    @Spec
    private CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable") // picocli reads it
    private boolean help;

    /** Does the work and returns an {@link ExitCode}. A group leaves this as it is. */
    protected int run(Terminal terminal) throws Exception {
        throw usageError(
                "Name a command: " + String.join(", ", spec.subcommands().keySet()) + ".");
    }

    /** The commands of a group. They are not in its annotation, from which picocli would build all for every run. */
    protected List<Class<? extends Subcommand>> members() {
        return List.of();
    }

    /** Lets a command take its plainest command line itself, which saves the parser's start-up. True if it did. */
    protected boolean takeWithoutParser(String... arguments) {
        return false;
    }

    /** For a wrong command line that picocli's annotations cannot catch. */
    protected final ParameterException usageError(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
