package dev.quorate.tools.cli;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs the command, and turns whatever goes wrong into one line and an exit code. */
public final class Runner {
    private Runner() {}

    /** Returns the exit code. The name is what the user typed to reach this command, as in "quorate storage". */
    public static int run(String name, Subcommand command, Terminal terminal, String... arguments) {
        try {
            if (command.takeWithoutParser(arguments)) {
                return command.run(terminal);
            }
            CommandLine line = Parsers.forArguments(command, List.of(arguments))
                    .setCommandName(name)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setUsageHelpWidth(100)
                    .setOut(terminal.out());
            ParseResult parsed = line.parseArgs(arguments);
            if (CommandLine.printHelpIfRequested(parsed)) {
                return ExitCode.OK;
            }
            ClientWarmUp.await();
            List<CommandLine> path = parsed.asCommandLineList();
            return path.get(path.size() - 1).<Subcommand>getCommand().run(terminal);
        } catch (ParameterException e) {
            terminal.warn("quorate: " + explainUsage(e));
            return ExitCode.USAGE;
        } catch (Exception | OutOfMemoryError e) {
            terminal.warn("quorate: " + explain(e));
            if (Boolean.getBoolean("quorate.debug")) {
                e.printStackTrace(terminal.err());
            }
            return ExitCode.FAILED;
        } finally {
            terminal.flush();
            terminal.err().flush();
        }
    }

    /** One line for a failure. Our exceptions and Kafka's carry a sentence; the JDK's often need their type. */
    public static String explain(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null && cause.toString().equals(failure.getMessage())) {
            return explain(cause);
        }
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + " does not exist. Check the path.";
        }
        if (failure instanceof AccessDeniedException denied) {
            return "Permission to use " + denied.getFile() + " is denied. Run as its owner, or change its mode.";
        }
        if (failure instanceof OutOfMemoryError) {
            return "The command ran out of memory (" + failure.getMessage()
                    + "). Run it with a larger -Xmx in JAVA_OPTS.";
        }
        String message = failure.getMessage();
        return message == null || failure.getClass().getName().startsWith("java.") ? failure.toString() : message;
    }

    private static String explainUsage(ParameterException e) {
        String message = String.valueOf(e.getMessage());
        String sentence = message.endsWith(".") ? message : message + ".";
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            sentence += " Did you mean " + unmatched.getSuggestions().get(0) + "?";
        }
        return sentence + " See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.";
    }
}
