package dev.quorate.tools.source;

import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.storage.Disk;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.SnapshotReader;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.client.ClusterClient;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A cursor over the committed log of a live quorum. It needs {@code CLUSTER_ACTION}, and works on Kafka's too. */
public final class QuorumLog {
    private static final long COMMIT_WAIT_NANOS = 5_000_000;

    /** What comes next. */
    public sealed interface Step {
        /** Committed batches that follow those before with no gap; none if nothing has committed meanwhile. */
        record Batches(List<RecordBatch> batches) implements Step {}

        /** The log no longer reaches back to the cursor, so this replaces all before. The caller closes the reader. */
        record Restart(SnapshotReader snapshot) implements Step {}
    }

    private final LeaderFetcher leader;
    private LogPosition position;
    private long highWatermark;

    /** Starts after {@code start}: {@link LogPosition#ZERO}, or the end and epoch of a committed batch. */
    public QuorumLog(ClusterClient client, LogPosition start) {
        this.leader = new LeaderFetcher(client);
        this.position = start;
        this.highWatermark = leader.highWatermarkAtContact();
    }

    /** The end of the committed log, as last heard; negative until a leader knows it. */
    public long highWatermark() {
        return highWatermark;
    }

    /** At the end of the log, waits up to {@code maxWaitMs} for more. */
    public Step next(int maxWaitMs) {
        RaftResponse.Fetch response = leader.fetch(position, highWatermark, maxWaitMs);
        if (response.fetched() instanceof Fetched.Records records) {
            highWatermark = Math.max(highWatermark, response.highWatermark());
            return new Step.Batches(advanceOverCommitted(RecordBatch.split(records.batches())));
        }
        if (response.fetched() instanceof Fetched.Snapshot offered) {
            SnapshotReader snapshot = download(offered.id());
            if (snapshot == null) {
                return new Step.Batches(List.of());
            }
            position = offered.id();
            return new Step.Restart(snapshot);
        }
        throw new CommandException(
                "The leader's log does not hold offset " + (position.endOffset() - 1) + " in epoch " + position.epoch()
                        + ", so the quorum was restored or recovered since. Start again from its beginning.");
    }

    /** Uncommitted batches are dropped and fetched again, so that the cursor never has to go back. */
    private List<RecordBatch> advanceOverCommitted(List<RecordBatch> fetched) {
        var committed = new ArrayList<RecordBatch>();
        for (RecordBatch batch : fetched) {
            if (batch.endOffset() <= highWatermark) {
                committed.add(batch);
                position = new LogPosition(batch.endOffset(), batch.epoch());
            }
        }
        if (committed.isEmpty() && !fetched.isEmpty()) {
            LockSupport.parkNanos(COMMIT_WAIT_NANOS);
        }
        return committed;
    }

    /** The copy holds credentials, so it lies in a private directory and loses its name as soon as it is open. */
    private @Nullable SnapshotReader download(LogPosition id) {
        try {
            Path directory = Files.createTempDirectory("quorate-");
            Path file =
                    directory.resolve(String.format(Locale.ROOT, "%020d-%010d.checkpoint", id.endOffset(), id.epoch()));
            try {
                return copy(id, file) ? SnapshotReader.open(Disk.real(), file) : null;
            } finally {
                Files.deleteIfExists(file);
                Files.delete(directory);
            }
        } catch (IOException e) {
            throw new CommandException(
                    "Cannot keep a copy of the snapshot (" + e + "). Make room in "
                            + System.getProperty("java.io.tmpdir") + ".",
                    e);
        }
    }

    private boolean copy(LogPosition id, Path file) throws IOException {
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            RaftResponse.FetchSnapshot part;
            do {
                part = leader.fetchSnapshot(id, out.position());
                if (part == null || !part.bytes().hasRemaining()) {
                    return false;
                }
                while (part.bytes().hasRemaining()) {
                    out.write(part.bytes());
                }
            } while (out.position() < part.totalSize());
            return true;
        }
    }
}
