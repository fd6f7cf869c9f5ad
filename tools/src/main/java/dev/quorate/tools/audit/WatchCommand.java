package dev.quorate.tools.audit;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.LiveSourceOptions;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.tools.source.LogStalledException;
import dev.quorate.tools.source.QuorumSource;
import dev.quorate.tools.source.Timeline;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints changes as they commit. */
@Command(
        name = "watch",
        description = "Print changes as they commit, through failovers and outages, in the form of 'history'. It only"
                + " observes, so it is safe on any KRaft cluster.",
        footer = "%nExample:%n  quorate watch --bootstrap-controller localhost:9093 --json --after 1234"
                + "%n%nExit codes: 0 done, 1 failed or could go on only with a gap, 2 bad arguments.")
public final class WatchCommand extends Subcommand {
    @Mixin
    private LiveSourceOptions cluster = new LiveSourceOptions();

    @Mixin
    private CommitReport report = new CommitReport();

    @Option(
            names = "--after",
            paramLabel = "OFFSET|TIME",
            converter = LogPoint.Converter.class,
            description = "Start after this offset, time or age; to resume, the last offset printed. Default: now.")
    private LogPoint after = LogPoint.END;

    @Option(names = "--count", paramLabel = "N", description = "End once this many commits have been printed.")
    private long remaining = Long.MAX_VALUE;

    @Override
    protected int run(Terminal terminal) {
        if (remaining < 1) {
            throw usageError("--count must be at least 1.");
        }
        try (QuorumSource source = cluster.connect()) {
            Timeline timeline = source.timelineAt(after, terminal);
            long seen = timeline.state().endOffset() - 1;
            terminal.warn("Watching cluster " + source.clusterId()
                    + (seen < 0 ? " from the start of its log." : " after offset " + seen + "."));
            // checkError() flushes, and tells when the reader of a pipe has gone.
            while (!terminal.out().checkError() && remaining > 0) {
                try {
                    timeline.follow(commit -> {
                        if (remaining > 0 && report.print(commit, terminal)) {
                            remaining--;
                        }
                    });
                } catch (LogStalledException e) {
                    terminal.warn(e.getMessage() + " Still watching.");
                }
            }
        }
        return terminal.out().checkError() ? ExitCode.FAILED : ExitCode.OK;
    }
}
