package dev.quorate.node.replica.raft;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordEncoder;
import dev.quorate.node.foundation.settings.LogSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Platform;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.Raft;
import dev.quorate.storage.MetadataLog;
import dev.quorate.storage.Snapshot;
import dev.quorate.storage.SnapshotWriter;
import dev.quorate.storage.StorageException;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when to snapshot the committed image, and has it written in the background. For the Raft loop. */
final class Snapshotter {
    private static final String BYTES_SETTING = "metadata.log.max.record.bytes.between.snapshots";
    private static final long RETRY_MS = 10_000;

    /** So many snapshots in a row may be given up to spare the heap. Without any, the log would fill the disk. */
    private static final int MOST_GIVEN_UP_IN_A_ROW = 3;

    private static final long BURST_BYTES_PER_LOOK = 1 << 20;
    private static final int BURST_SPACING_FACTOR = 8;
    private static final Logger LOG = LoggerFactory.getLogger(Snapshotter.class);

    private final MetadataLog log;
    private final Platform platform;
    private final Consumer<RaftInput> input;
    private final LogSettings settings;
    private final boolean spacingIsDefault;
    private volatile Committed latest = Committed.NOTHING;
    private volatile long visibleBytes;
    private volatile boolean stopped;
    private long replayedBytes;
    private boolean advanced;
    private boolean writing;
    private int failures;
    private long logBytesAtLast;
    private long logBytesAtLastLook;
    private long lastSizeBytes;
    private long lastMs;
    private long notBeforeMs;

    Snapshotter(MetadataLog log, Platform platform, Consumer<RaftInput> input, NodeSettings settings) {
        this.log = log;
        this.platform = platform;
        this.input = input;
        this.settings = settings.log();
        this.spacingIsDefault = settings.raw().text(BYTES_SETTING).isEmpty();
        this.lastMs = platform.clock().monotonicMs();
    }

    /** For the state loop. */
    void offer(Committed committed) {
        advanced |= committed.endOffset() > latest.endOffset();
        latest = committed;
    }

    /** For the state loop. Bytes count toward a snapshot only once the image shows them, or it would leave them out. */
    void replayed(int bytes) {
        replayedBytes += bytes;
        if (advanced) {
            advanced = false;
            visibleBytes = replayedBytes;
        }
    }

    boolean isWriting() {
        return writing;
    }

    /** Gives up the snapshot in progress. */
    void stop() {
        stopped = true;
    }

    void startIfDue(Raft raft, long nowMs) {
        long logBytes = visibleBytes;
        boolean inBurst = logBytes - logBytesAtLastLook >= BURST_BYTES_PER_LOOK;
        logBytesAtLastLook = logBytes;
        Committed state = latest;
        LogPosition newest = log.newestSnapshot();
        boolean hasNewRecords = state.endOffset() > (newest == null ? 0 : newest.endOffset());
        if (writing
                || stopped
                || nowMs < notBeforeMs
                || !state.image().features().hasMetadataVersion()) {
            return;
        }
        if ((hasNewRecords && isDue(logBytes, inBurst, nowMs)) || log.needsSnapshot(state.endOffset())) {
            writing = true;
            Membership membership = raft.membershipAt(state.endOffset());
            var source = new SnapshotSource(
                    state.image(), () -> latest, HeapRule.ofThisProcess(), failures >= MOST_GIVEN_UP_IN_A_ROW);
            var id = new LogPosition(state.endOffset(), state.epoch());
            MetadataVersion version = state.image().metadataVersion();
            long timestampMs = state.timestampMs();
            platform.background().execute(() -> {
                Snapshot written = write(source, version, id, membership, timestampMs);
                platform.raftLoop().execute(() -> input.accept((unused, doneMs) -> finish(written, logBytes, doneMs)));
            });
        }
    }

    /**
     * By default snapshots lie at least their own size apart, so that writing them never costs more than the log, and
     * wait a while for a burst to end, in which they would be outdated at once.
     */
    private boolean isDue(long logBytes, boolean inBurst, long nowMs) {
        long spacing = settings.bytesBetweenSnapshots();
        if (spacingIsDefault) {
            spacing = Math.max(inBurst ? BURST_SPACING_FACTOR * spacing : spacing, lastSizeBytes);
        }
        return logBytes - logBytesAtLast >= spacing
                || (settings.snapshotIntervalMs() > 0 && nowMs - lastMs >= settings.snapshotIntervalMs());
    }

    private @Nullable Snapshot write(
            SnapshotSource source, MetadataVersion version, LogPosition id, Membership membership, long timestampMs) {
        var encoder = new RecordEncoder();
        try (SnapshotWriter writer = log.createSnapshot(id, membership, timestampMs)) {
            source.drainTo(record -> {
                if (stopped) {
                    throw new CancellationException();
                }
                encoder.write(record, version, writer::add);
            });
            return writer.finish();
        } catch (CancellationException e) {
            if (!stopped) {
                LOG.info("Gave up a snapshot whose image was taking too much heap beside the current one");
            }
            return null;
        } catch (StorageException e) {
            if (e.kind() != StorageException.Kind.FULL) {
                throw e;
            }
            LOG.warn("No snapshot was written: {}", e.getMessage());
            return null;
        }
    }

    private void finish(@Nullable Snapshot written, long logBytes, long nowMs) {
        writing = false;
        if (written == null) {
            failures++;
            notBeforeMs = nowMs + RETRY_MS;
            return;
        }
        failures = 0;
        log.addSnapshot(written);
        logBytesAtLast = logBytes;
        lastSizeBytes = written.sizeInBytes();
        lastMs = nowMs;
        LOG.info(
                "Wrote a snapshot of {} bytes up to offset {}",
                written.sizeInBytes(),
                written.id().endOffset());
    }
}
