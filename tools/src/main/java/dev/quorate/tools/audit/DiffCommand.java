package dev.quorate.tools.audit;

import dev.quorate.node.role.Committed;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.BackupSource;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.tools.source.MetadataSource;
import dev.quorate.tools.source.SourceOptions;
import dev.quorate.tools.source.Timeline;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** Compares the metadata at two points. */
@Command(
        name = "diff",
        description =
                "Show how the metadata at TO differs from that at FROM. Secrets are hidden. Two backup files need no source.",
        footer = "%nExample:%n  quorate diff --bootstrap-controller localhost:9093 1h now"
                + "%n%nExit codes: 0 compared, 1 failed or not kept, 2 bad arguments, 3 read from a damaged directory.")
public final class DiffCommand extends Subcommand {
    @Mixin
    private SourceOptions sources = new SourceOptions();

    @Mixin
    private ChangeFilter filter = new ChangeFilter();

    @Mixin
    private JsonOption json = new JsonOption();

    @Parameters(
            index = "0",
            paramLabel = "FROM",
            description = "An offset, a time (2027-01-04T09:30:00Z), an age (90m), 'now', or a backup file.")
    private String from = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "TO", description = "The same. Default: now.")
    private String to = "now";

    @Override
    protected int run(Terminal terminal) {
        LogPoint first = pointOrNullForFile(from);
        LogPoint second = pointOrNullForFile(to);
        if (first == null && second == null) {
            print(backup(from, terminal).state(), backup(to, terminal).state(), terminal);
            return ExitCode.OK;
        }
        try (MetadataSource source = sources.open(terminal)) {
            Timeline timeline = first == null ? backup(from, terminal) : source.timelineAt(first, terminal);
            Committed before = timeline.state();
            if (second == null) {
                timeline = backup(to, terminal);
            } else if (first != null && second.covers(before)) {
                // Two states of one replay share what has not changed, which the comparison skips.
                timeline.advanceTo(second, terminal);
            } else {
                timeline = source.timelineAt(second, terminal);
            }
            print(before, timeline.state(), terminal);
            return SourceOptions.exitCode(source);
        }
    }

    private static Timeline backup(String file, Terminal terminal) {
        return BackupSource.read(Path.of(file), terminal).rewind(LogPoint.END);
    }

    private @Nullable LogPoint pointOrNullForFile(String text) {
        try {
            return LogPoint.parse(text);
        } catch (TypeConversionException e) {
            if (Files.isRegularFile(Path.of(text))) {
                return null;
            }
            throw usageError("'" + text + "' is neither a backup file nor a point of the log: " + e.getMessage());
        }
    }

    private void print(Committed before, Committed after, Terminal terminal) {
        if (json.isWanted()) {
            Fields.Streamed changes = element ->
                    new Differences(filter, difference -> element.accept(difference.toFields())).between(before, after);
            terminal.printJson(new Fields()
                    .with("fromOffset", before.endOffset() - 1)
                    .with("toOffset", after.endOffset() - 1)
                    .with("changes", changes));
        } else {
            new Differences(filter, difference -> terminal.println(difference.toText())).between(before, after);
        }
    }
}
