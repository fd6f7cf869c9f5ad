package dev.quorate.node.replica.raft;

import dev.quorate.node.role.Platform;
import dev.quorate.storage.MarkSync;
import dev.quorate.storage.StorageDirectory;
import java.util.function.Consumer;

/**
 * Syncs the durable mark, which records how far the log is known to be on disk, when the log goes idle and every 20 ms
 * while it does not. For the Raft loop only.
 *
 * <p>After a power cut, a bad checksum beyond the mark is taken for an unfinished write and cut off. If the mark lagged
 * far behind, damage to acknowledged records would be cut off too, and the node would vote without knowing of its loss.
 *
 * <p>It looks at the log on a timer and syncs on a thread of its own, so a write pays for neither.
 */
final class DurableMarkSyncer {
    private static final int LOOK_MS = 4;
    private static final int LONGEST_WAIT_MS = 20;

    private final StorageDirectory directory;
    private final Platform platform;
    private final Consumer<RaftInput> input;
    private final Consumer<RaftInput> inputWithoutTurn;
    private boolean looking;
    private boolean syncing;
    private long behindSinceMs;
    private long endOffsetAtLastLook;

    /** @param inputWithoutTurn for a look, which tells Raft nothing and so leaves it nothing to send */
    DurableMarkSyncer(
            StorageDirectory directory,
            Platform platform,
            Consumer<RaftInput> input,
            Consumer<RaftInput> inputWithoutTurn) {
        this.inputWithoutTurn = inputWithoutTurn;
        this.directory = directory;
        this.platform = platform;
        this.input = input;
    }

    boolean isSyncing() {
        return syncing;
    }

    /** To be called once a turn. */
    void poll(long nowMs) {
        if (!looking && directory.needsMarkSync()) {
            looking = true;
            behindSinceMs = nowMs;
            lookLater();
        }
    }

    private void lookLater() {
        endOffsetAtLastLook = directory.log().endOffset();
        platform.raftLoop().schedule(LOOK_MS, () -> inputWithoutTurn.accept((raft, nowMs) -> look(nowMs)));
    }

    private void look(long nowMs) {
        boolean idle = directory.log().endOffset() == endOffsetAtLastLook;
        boolean nextLookIsLate = nowMs + LOOK_MS >= behindSinceMs + LONGEST_WAIT_MS;
        if (syncing || !(idle || nextLookIsLate)) {
            lookLater();
            return;
        }
        looking = false;
        syncing = true;
        MarkSync job = directory.startMarkSync();
        platform.markWorker().execute(() -> {
            job.run();
            platform.raftLoop().execute(() -> input.accept((raft, doneMs) -> finish(job)));
        });
    }

    private void finish(MarkSync job) {
        syncing = false;
        directory.finishMarkSync(job);
    }
}
