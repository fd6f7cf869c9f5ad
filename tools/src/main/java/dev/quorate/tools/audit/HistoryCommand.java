package dev.quorate.tools.audit;

import dev.quorate.node.role.Committed;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.tools.source.MetadataSource;
import dev.quorate.tools.source.SourceOptions;
import dev.quorate.tools.source.Timeline;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists the changes that the log still holds. */
@Command(
        name = "history",
        description = "List changes, oldest first: time, offset, principal, client address, request, and what changed"
                + " from what to what. Secrets are hidden.",
        footer = "%nExample:%n  quorate history --bootstrap-controller localhost:9093 --topic orders --since 2h"
                + "%n%nExit codes: 0 listed, 1 failed, 2 bad arguments, 3 listed, but part of the span is not kept.")
public final class HistoryCommand extends Subcommand {
    @Mixin
    private SourceOptions sources = new SourceOptions();

    @Mixin
    private CommitReport report = new CommitReport();

    @Option(
            names = "--since",
            paramLabel = "OFFSET|TIME",
            converter = LogPoint.Converter.class,
            description = "Start at this offset, time (2027-01-04T09:30:00Z) or age (90m). Default: all that is kept.")
    private @Nullable LogPoint since;

    @Option(
            names = "--until",
            paramLabel = "OFFSET|TIME",
            converter = LogPoint.Converter.class,
            description = "Stop after this offset, time or age.")
    private LogPoint until = LogPoint.END;

    @Override
    protected int run(Terminal terminal) {
        LogPoint start = since == null ? LogPoint.BEGINNING : since.justBefore();
        try (MetadataSource source = sources.open(terminal)) {
            Timeline timeline = source.rewind(start);
            Committed earliest = timeline.state();
            timeline.replayTo(until, terminal, commit -> {
                if (!start.covers(commit.after())) {
                    report.print(commit, terminal);
                }
            });
            if (!start.covers(earliest)) {
                terminal.warn(
                        "Changes up to " + LogPoint.describe(earliest) + " are not kept here, so they are not listed.");
                if (since != null) {
                    return ExitCode.DEGRADED;
                }
            }
            return SourceOptions.exitCode(source);
        }
    }
}
