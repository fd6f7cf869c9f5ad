package dev.quorate.raft.replication;

import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftLog;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.history.LocalHistory;
import dev.quorate.raft.state.ReplicatedLog;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One snapshot on its way from the leader, chunk by chunk. */
final class SnapshotDownload {

    private final ReplicatedLog log;
    private final LocalHistory history;
    private final LogPosition snapshot;
    private final @Nullable UUID newHistory;
    private final RaftLog.IncomingSnapshot incoming;
    private long position;

    /** {@code newHistory} is null unless the snapshot takes an observer to another history. */
    SnapshotDownload(ReplicatedLog log, LocalHistory history, LogPosition snapshot, @Nullable UUID newHistory) {
        this.log = log;
        this.history = history;
        this.snapshot = snapshot;
        this.newHistory = newHistory;
        incoming = log.receiveSnapshot(snapshot);
    }

    RaftRequest nextRequest(int epoch, ReplicaKey identity, int maxBytes) {
        return new RaftRequest.FetchSnapshot(epoch, identity, snapshot, position, maxBytes);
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
        log.install(incoming, snapshot);
        if (newHistory != null) {
            history.switchTo(newHistory);
        }

        return true;
    }

    void abandon() {
        incoming.abandon();
    }
}
