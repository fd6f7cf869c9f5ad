package dev.quorate.tools;

import dev.quorate.tools.cli.ClientWarmUp;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Runner;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.logging.DirectLogback;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;

/** The {@code quorate} command. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        DirectLogback.choose();
        ClientWarmUp.beginIfNeeded(arguments);
        System.exit(run(Terminal.system(), arguments));
    }

    /** Runs one command in this process and returns its exit code. */
    public static int run(Terminal terminal, String... arguments) {
        if (arguments.length == 0) {
            printCommands(terminal);
            return ExitCode.USAGE;
        }
        String name = arguments[0];
        if (Set.of("--help", "-h", "help").contains(name)) {
            printCommands(terminal);
            return ExitCode.OK;
        }
        // Kafka's scripts take it too, and their aliases put a command's name in front.
        if (arguments.length <= 2 && arguments[arguments.length - 1].equals("--version")) {
            terminal.println(
                    Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged"));
            terminal.flush();
            return ExitCode.OK;
        }
        for (CommandTable.Entry entry : CommandTable.ENTRIES) {
            if (entry.name().equals(name)) {
                String[] rest = Arrays.copyOfRange(arguments, 1, arguments.length);
                return Runner.run("quorate " + name, entry.load(), terminal, rest);
            }
        }
        terminal.warn("quorate: There is no command '" + name + "'. See 'quorate --help'.");
        return ExitCode.USAGE;
    }

    private static void printCommands(Terminal terminal) {
        terminal.println("Usage: quorate COMMAND [ARGUMENTS]");
        terminal.println("A metadata quorum that stands in for Apache Kafka's KRaft controllers.");
        terminal.println("");
        for (CommandTable.Entry entry : CommandTable.ENTRIES) {
            terminal.println(String.format("  %-17s%s", entry.name(), entry.summary()));
        }
        terminal.println("");
        terminal.println("'quorate COMMAND --help' describes a command and gives an example.");
        terminal.flush();
    }
}
