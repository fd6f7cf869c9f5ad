package dev.quorate.node.replica.raft;

import dev.quorate.raft.Raft;
import dev.quorate.storage.RecordBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Carries decisions to the Raft loop, in order. Those that are made before it gets to them share one of its tasks. */
final class AppendQueue {
    private record Append(int epoch, List<RecordBatch> batches) {}

    private final Consumer<RaftInput> submit;
    private final RaftInput proposeWaiting = this::proposeWaiting;
    private List<Append> waiting = new ArrayList<>();

    AppendQueue(Consumer<RaftInput> submit) {
        this.submit = submit;
    }

    /** For the state loop. */
    void add(int epoch, List<RecordBatch> batches) {
        boolean isFirst;
        synchronized (this) {
            isFirst = waiting.isEmpty();
            waiting.add(new Append(epoch, batches));
        }
        if (isFirst) {
            submit.accept(proposeWaiting);
        }
    }

    private void proposeWaiting(Raft raft, long nowMs) {
        for (Append append : takeWaiting()) {
            for (RecordBatch batch : append.batches()) {
                raft.propose(append.epoch(), batch.bytes());
            }
        }
    }

    private synchronized List<Append> takeWaiting() {
        List<Append> taken = waiting;
        waiting = new ArrayList<>();
        return taken;
    }
}
