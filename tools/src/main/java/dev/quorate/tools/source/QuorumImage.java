package dev.quorate.tools.source;

import dev.quorate.node.loop.Clock;
import dev.quorate.node.replica.Committed;
import dev.quorate.node.replica.LogReplay;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.SnapshotReader;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Progress;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;

/** The metadata of a live quorum, for what controllers have no API to list. */
public final class QuorumImage {
    private static final int WAIT_MS = 200;

    private QuorumImage() {}

    /** Holds every write that was acknowledged before the call. */
    public static Committed read(ClusterClient client, Terminal terminal) {
        var log = new QuorumLog(client, LogPosition.ZERO);
        var replay = new LogReplay(Committed.NOTHING);
        long target = log.highWatermark();
        long lastAdvanceMs = Clock.SYSTEM.monotonicMs();
        try (Progress progress = terminal.progress("Reading the metadata log", Math.max(1, target))) {
            // Past the target, it goes on only to see the end of a transaction that was open there.
            while (target <= 0
                    || replay.endOffset() < target
                    || replay.visible().endOffset() < target) {
                long before = replay.endOffset();
                replay = apply(replay, log.next(WAIT_MS));
                target = target <= 0 ? log.highWatermark() : target;
                progress.advance(replay.endOffset() - before);
                if (replay.endOffset() > before) {
                    lastAdvanceMs = Clock.SYSTEM.monotonicMs();
                } else if (Clock.SYSTEM.monotonicMs() - lastAdvanceMs > client.timeoutMs()) {
                    throw new CommandException("The metadata log stopped at offset " + before
                            + ". Run 'quorate metadata-quorum health' to see why.");
                }
            }
        }
        return replay.visible();
    }

    private static LogReplay apply(LogReplay replay, QuorumLog.Step step) {
        if (step instanceof QuorumLog.Step.Restart restart) {
            try (SnapshotReader snapshot = restart.snapshot()) {
                return new LogReplay(LogReplay.load(snapshot));
            }
        }
        ((QuorumLog.Step.Batches) step).batches().forEach(replay::apply);
        return replay;
    }
}
