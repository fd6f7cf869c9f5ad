package dev.quorate.node.replica.raft;

import dev.quorate.node.replica.state.StateMachine;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.MetadataLog;
import dev.quorate.storage.RecordBatch;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Passes committed batches to the state loop, never more than it can use. For the Raft loop, but for {@link #consumed}. */
final class CommitFeed {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int MAX_UNREPLAYED_BYTES = 4 * CHUNK_BYTES;

    private final MetadataLog log;
    private final StateMachine state;
    private final AtomicLong unreplayedBytes = new AtomicLong();
    private long fedOffset;
    private long highWatermark;

    CommitFeed(MetadataLog log, StateMachine state) {
        this.log = log;
        this.state = state;
    }

    void restartFrom(LogPosition snapshot) {
        state.onSnapshot(log.openSnapshot(snapshot));
        fedOffset = snapshot.endOffset();
    }

    void committedUpTo(long offset) {
        highWatermark = offset;
    }

    void feed() {
        while (fedOffset < highWatermark && unreplayedBytes.get() < MAX_UNREPLAYED_BYTES) {
            List<RecordBatch> batches = log.batches(fedOffset, highWatermark, CHUNK_BYTES);
            if (batches.isEmpty()) {
                return;
            }
            int bytes = 0;
            for (RecordBatch batch : batches) {
                bytes += batch.sizeInBytes();
                fedOffset = batch.endOffset();
            }
            unreplayedBytes.addAndGet(bytes);
            state.onCommitted(batches, bytes);
        }
    }

    /** Any thread may call. Returns whether the feed may have stopped for want of this. */
    boolean consumed(int bytes) {
        return unreplayedBytes.getAndAdd(-bytes) >= MAX_UNREPLAYED_BYTES;
    }
}
