package dev.quorate.tools.shell;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.cli.Text;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.tools.source.MetadataSource;
import dev.quorate.tools.source.SourceOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Stack;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Browses the metadata. */
@Command(
        name = "shell",
        description = {
            "Browse the metadata under the paths that Kafka used in ZooKeeper. It only reads, and hides secrets."
                    + " Without a COMMAND it prompts, or reads commands from standard input.%n",
            Interpreter.HELP + "%n"
        },
        footer = "%nExample:%n  quorate shell --bootstrap-controller localhost:9093 ls /brokers/ids"
                + "%n%nExit codes: 0 done, 1 a command failed, 2 bad arguments, 3 read from a damaged directory.")
public final class ShellCommand extends Subcommand {
    @Mixin
    private SourceOptions sources = new SourceOptions();

    @Mixin
    private JsonOption json = new JsonOption();

    @Option(
            names = "--at",
            paramLabel = "OFFSET|TIME",
            converter = LogPoint.Converter.class,
            description = "Show the state as of an offset, a time (2027-01-04T09:30:00Z) or an age (90m).")
    private LogPoint point = LogPoint.END;

    @Parameters(
            paramLabel = "COMMAND",
            parameterConsumer = TheRest.class,
            description = "One command to run, with its arguments. It comes after all options.")
    private List<String> command = new ArrayList<>();

    /** Keeps picocli from reading a command's options as its own. */
    static final class TheRest implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> words, ArgSpec parameter, CommandSpec spec) {
            List<String> rest = new ArrayList<>(words);
            Collections.reverse(rest);
            words.clear();
            parameter.setValue(rest);
        }
    }

    @Override
    protected int run(Terminal terminal) throws IOException {
        try (MetadataSource source = sources.open(terminal)) {
            var session = new Session(source, point, terminal);
            var listing = new Listing(terminal, json.isWanted());
            var interpreter = new Interpreter(session, listing, terminal);
            if (!command.isEmpty()) {
                interpreter.run(command);
            } else if (terminal.interactive()) {
                terminal.warn(session.describe() + " Try 'help'; Tab completes.");
                prompt(session, listing, interpreter);
            } else if (!runScript(interpreter, terminal)) {
                return ExitCode.FAILED;
            }
            return SourceOptions.exitCode(source);
        }
    }

    /** False if any command failed. */
    private static boolean runScript(Interpreter interpreter, Terminal terminal) throws IOException {
        Parser parser = new DefaultParser();
        boolean succeeded = true;
        String line;
        while (!interpreter.isFinished() && (line = terminal.in().readLine()) != null) {
            succeeded &= interpreter.runInSession(words(parser, line));
        }
        return succeeded;
    }

    private static void prompt(Session session, Listing listing, Interpreter interpreter) throws IOException {
        try (var console = TerminalBuilder.builder()
                .provider(TerminalBuilder.PROP_PROVIDER_EXEC)
                .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
                .build()) {
            console.handle(Signal.INT, signal -> listing.setInterrupted(true));
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(console)
                    .completer(new PathCompleter(session))
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .build();
            while (!interpreter.isFinished()) {
                interpreter.runInSession(words(reader.getParser(), readLine(reader, session)));
            }
        }
    }

    private static String readLine(LineReader reader, Session session) {
        try {
            // JLine gives a percent sign a meaning in a prompt.
            return reader.readLine("quorate:" + Text.safe(session.directory()).replace("%", "%%") + "> ");
        } catch (UserInterruptException e) {
            return "";
        } catch (EndOfFileException e) {
            return "exit";
        }
    }

    private static List<String> words(Parser parser, String line) {
        return line.isBlank() || line.strip().startsWith("#")
                ? List.of()
                : parser.parse(line.strip(), 0, Parser.ParseContext.ACCEPT_LINE).words();
    }
}
