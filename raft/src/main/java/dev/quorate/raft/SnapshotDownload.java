package dev.quorate.raft;

import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One snapshot on its way from the leader, chunk by chunk. */
final class SnapshotDownload {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotDownload.class);

    private final Core core;
    private final LogPosition snapshot;
    private final @Nullable UUID newHistory;
    private final RaftLog.IncomingSnapshot incoming;
    private long position;

    /** {@code newHistory} is null unless the snapshot takes an observer to another history. */
    SnapshotDownload(Core core, LogPosition snapshot, @Nullable UUID newHistory) {
        this.core = core;
        this.snapshot = snapshot;
        this.newHistory = newHistory;
        incoming = core.ledger.log.receiveSnapshot(snapshot);
    }

    RaftRequest nextRequest(ReplicaKey identity) {
        return new RaftRequest.FetchSnapshot(core.epoch(), identity, snapshot, position, core.fetchSize.bytes());
    }

    /**
     * Returns whether the snapshot is now complete and installed.
     *
     * @throws CorruptDataException having ended the download
     */
    boolean accept(RaftResponse.FetchSnapshot chunk) {
        int size = chunk.bytes().remaining();
        if (!chunk.snapshot().equals(snapshot)
                || chunk.position() != position
                || size == 0
                || position + size > chunk.totalSize()) {
            abandon();
            throw new CorruptDataException("a snapshot chunk does not continue from byte " + position);
        }
        incoming.append(chunk.bytes().duplicate());
        position += size;
        if (position < chunk.totalSize()) {
            return false;
        }
        core.ledger.install(incoming, snapshot);
        if (newHistory != null) {
            core.lineage.switchTo(newHistory);
        }
        LOG.info("Node {} installed the leader's snapshot at offset {}", core.self.id(), snapshot.endOffset());
        return true;
    }

    void abandon() {
        incoming.abandon();
    }
}
