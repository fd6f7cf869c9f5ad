package dev.quorate.node.replica.state;

import dev.quorate.node.role.Committed;
import dev.quorate.storage.RecordBatch;
import java.util.List;

/** What the state loop asks of the Raft loop. Every call returns at once. */
public interface RaftPort {
    /** Appends the batches in order, unless the epoch is over. Those that commit come back like any others. */
    void append(int epoch, List<RecordBatch> batches);

    /** Runs the task, on the Raft loop, if this node still led the epoch at some moment after this call. */
    void confirmLeadership(int epoch, Runnable whenConfirmed);

    /** Says that the state loop is through with so many bytes of committed batches, so that more may come. */
    void consumed(int bytes);

    /** Names the state that the next snapshot may be taken of. {@link Committed#NOTHING} withdraws those before it. */
    void offerForSnapshot(Committed committed);
}
