package dev.quorate.node.replica.raft;

import dev.quorate.node.foundation.loop.LatencyHistogram;
import dev.quorate.node.role.Platform;
import dev.quorate.raft.Raft;
import dev.quorate.storage.MetadataLog;
import dev.quorate.storage.StorageException;
import dev.quorate.storage.SyncJob;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Group commit. One sync is in flight, and what is appended meanwhile is the next group. For the Raft loop only.
 *
 * <p>On a fast disk two hand-offs cost more than the sync, so the Raft loop then makes small syncs itself. One slow sync
 * sends many of the next to the worker: a loop that is stuck on its disk looks dead to its peers.
 */
final class LogSyncer {
    private static final long SLOW_SYNC_NANOS = 500_000;
    private static final int FAST_SYNCS_TO_TRUST = 16;
    private static final long SMALL_GROUP_RECORDS = 1000;
    private static final Logger LOG = LoggerFactory.getLogger(LogSyncer.class);

    private final MetadataLog log;
    private final Platform platform;
    private final Consumer<RaftInput> input;
    private final BooleanSupplier diskIsBusy;
    private final LatencyHistogram latencies;
    private boolean syncing;
    private boolean quick;
    private boolean full;
    private int fastSyncs;
    private long syncedOffset;

    LogSyncer(
            MetadataLog log,
            Platform platform,
            Consumer<RaftInput> input,
            BooleanSupplier diskIsBusy,
            LatencyHistogram latencies) {
        this.latencies = latencies;
        this.log = log;
        this.platform = platform;
        this.input = input;
        this.diskIsBusy = diskIsBusy;
    }

    boolean isSyncing() {
        return syncing;
    }

    /** Whether the sync in flight has been made on the Raft loop, or is as short as one that is. */
    boolean isAboutToFinish() {
        return syncing && quick;
    }

    boolean isFull() {
        return full;
    }

    /** Writes without a sync. Only an observer may: no commit counts on its copy, whereas a voter's fetch is its acknowledgement. */
    void write() {
        try {
            log.write();
            wrote();
        } catch (StorageException e) {
            waitForRoom(e);
        }
    }

    void sync() {
        if (syncing) {
            return;
        }
        try {
            SyncJob job = log.startSync();
            wrote();
            if (job != null) {
                run(job);
            }
        } catch (StorageException e) {
            waitForRoom(e);
        }
    }

    private void run(SyncJob job) {
        syncing = true;
        Runnable task = () -> {
            long startNanos = platform.clock().monotonicNanos();
            job.run();
            long tookNanos = platform.clock().monotonicNanos() - startNanos;
            platform.raftLoop().execute(() -> input.accept((raft, nowMs) -> finish(job, tookNanos, raft, nowMs)));
        };
        boolean small = job.endOffset() - syncedOffset <= SMALL_GROUP_RECORDS;
        quick = small && fastSyncs >= FAST_SYNCS_TO_TRUST && !diskIsBusy.getAsBoolean();
        if (quick) {
            platform.diskWorker().executeHereIfIdle(task);
        } else {
            platform.diskWorker().execute(task);
        }
    }

    private void finish(SyncJob job, long tookNanos, Raft raft, long nowMs) {
        syncing = false;
        latencies.record(tookNanos);
        syncedOffset = job.endOffset();
        fastSyncs = tookNanos > SLOW_SYNC_NANOS ? 0 : Math.min(fastSyncs + 1, FAST_SYNCS_TO_TRUST);
        log.finishSync(job);
        // The generation tells Raft whether the log was truncated during the sync. Without it, the records that have
        // since taken these offsets would be acknowledged although they are not on the disk.
        raft.onSynced(job.endOffset(), job.generation(), nowMs);
    }

    private void wrote() {
        if (full) {
            full = false;
            LOG.info("The disk has room again");
        }
    }

    private void waitForRoom(StorageException e) {
        if (e.kind() != StorageException.Kind.FULL) {
            throw e;
        }
        if (!full) {
            full = true;
            LOG.error("{}. This node acknowledges nothing until then.", e.getMessage());
        }
    }
}
