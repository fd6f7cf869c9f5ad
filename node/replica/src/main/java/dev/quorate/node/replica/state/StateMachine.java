package dev.quorate.node.replica.state;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.LatencyHistogram;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Replica;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.SnapshotReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The state loop. The Raft loop tells it, in order, what has committed and when this node leads; it publishes images
 * and runs the active controller's proposals. Its public methods only hand work to the loop.
 */
public final class StateMachine implements Replica {
    /** Replaying this much takes about as long as waking another thread. */
    private static final int SMALL_COMMIT_BYTES = 32 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(StateMachine.class);

    /** An epoch that this node leads, and the offset that it must reach before it may act. */
    private record LeaderEpoch(int epoch, long firstOffset) {}

    private final Loop loop;
    private final Clock clock;
    private final RaftPort raft;
    private final LatencyHistogram commits;
    private final BatchEncoder encoder;
    private final HeapRule heap;
    private final List<Listener> listeners = new ArrayList<>();
    private final OffsetWaiters waiters = new OffsetWaiters();
    /** Bounded by the network, which admits one request per connection. */
    private final Deque<Proposal<?>> waiting = new ArrayDeque<>();

    private Gate gate = (origin, before, after) -> {};
    private LogReplay log = new LogReplay(Committed.NOTHING);
    private long loadedAtOffset = Long.MAX_VALUE;
    private long publishedOffset;
    private boolean publishesEveryBatch;
    private boolean skippedHistory = true;
    private boolean stepUnfinished;
    private boolean jobStepQueued;
    private boolean warnedOfHeap;
    private @Nullable LeaderEpoch leaderEpoch;
    private volatile boolean longWorkAhead;
    private volatile @Nullable PendingDecisions pending;
    private volatile @Nullable Committed committed;
    private volatile MetadataImage credentials = MetadataImage.EMPTY;

    public StateMachine(
            Loop loop, Clock clock, RaftPort raft, LatencyHistogram commits, int maxBatchBytes, HeapRule heap) {
        this.heap = heap;
        this.loop = loop;
        this.clock = clock;
        this.raft = raft;
        this.commits = commits;
        this.encoder = new BatchEncoder(maxBatchBytes);
    }

    @Override
    public @Nullable Committed committed() {
        return committed;
    }

    @Override
    public MetadataImage credentials() {
        return credentials;
    }

    /** Sets what logins are checked against until the replica has loaded. */
    public void trustUntilLoaded(MetadataImage onDisk) {
        credentials = onDisk;
    }

    @Override
    public void addListener(Listener listener) {
        listeners.add(listener);
        publishesEveryBatch |= listener.needsEveryBatch();
    }

    @Override
    public void guardWith(Gate newGate) {
        gate = newGate;
    }

    @Override
    public CompletableFuture<Committed> reach(long endOffset) {
        Committed current = committed;
        if (current != null && current.endOffset() >= endOffset) {
            return CompletableFuture.completedFuture(current);
        }
        var future = new CompletableFuture<Committed>();
        loop.executeHereIfIdle(() -> {
            waiters.add(endOffset, future);
            Committed now = committed;
            if (now != null) {
                waiters.release(now);
            }
        });
        return future;
    }

    @Override
    public boolean isActive() {
        return pending != null;
    }

    @Override
    public <R> void propose(Proposal<R> proposal) {
        queue(() -> admit(proposal));
    }

    @Override
    public <R> void proposeSmall(Proposal<R> proposal) {
        loop.executeHereIfIdle(() -> take(() -> {
            if (waiting.isEmpty() && pending != null && !pending.isFull()) {
                pending.decide(proposal);
            } else {
                admit(proposal);
            }
        }));
    }

    /** Replaces all state by the snapshot's, and closes the reader. */
    public void onSnapshot(SnapshotReader snapshot) {
        queue(() -> {
            loop.turns().describe("loading a snapshot");
            log = new LogReplay(Committed.NOTHING);
            raft.offerForSnapshot(Committed.NOTHING);
            try (snapshot) {
                log = new LogReplay(LogReplay.load(snapshot, this::makeRoomFor));
            }
            skippedHistory = true;
            advance();
        });
    }

    /**
     * Readers keep the old image while a snapshot loads, unless the heap cannot hold both. Then they get none, as at the
     * start. A library's observer is left alone: its application holds the views, and the heap is not ours to judge.
     */
    private void makeRoomFor(long loadedBytes) {
        warnIfOverLimit(loadedBytes);
        Committed old = committed;
        if (old == null || publishesEveryBatch || old.image().heapBytes() <= heap.spareBytes(loadedBytes)) {
            return;
        }
        LOG.info(
                "The heap has no room for two images, so this node answers from none until it has loaded the snapshot");
        var remains = new Committed(
                old.image().withoutBulk(), old.endOffset(), old.epoch(), old.timestampMs(), old.kraftVersion());
        credentials = remains.image();
        committed = null;
        listeners.forEach(listener -> listener.onUnloaded(remains));
    }

    /** {@link HeapWatch} sees only a loaded image, and a node whose heap is far too small dies before it has one. */
    private void warnIfOverLimit(long loadedBytes) {
        if (!warnedOfHeap && loadedBytes > heap.limitBytes()) {
            warnedOfHeap = true;
            LOG.warn(
                    "The metadata that has loaded so far takes more than the {} that this node's heap of {} admits, so"
                            + " it may run out of memory. Restart it with a larger -Xmx in JAVA_OPTS; 'quorate storage"
                            + " check' tells whether a heap is enough.",
                    HeapRule.inMib(heap.limitBytes()),
                    HeapRule.inMib(heap.heapBytes()));
        }
    }

    /** The batches continue what came before. */
    public void onCommitted(List<RecordBatch> batches, int bytes) {
        Runnable replay = () -> {
            loop.turns().describe("applying committed records");
            for (RecordBatch batch : batches) {
                if (pending != null && !batch.isControl()) {
                    pending.committed(batch);
                } else {
                    log.apply(batch);
                    if (committed == null) {
                        warnIfOverLimit(log.heapBytes());
                    } else if (publishesEveryBatch) {
                        publish();
                    }
                }
            }
            advance();
            raft.consumed(bytes);
        };
        if (bytes <= SMALL_COMMIT_BYTES) {
            runShort(replay);
        } else {
            queue(replay);
        }
    }

    /** The image counts as loaded once it has reached this offset. Before that it may be days old, and nobody is shown it. */
    public void onCaughtUp(long highWatermark) {
        queue(() -> {
            loadedAtOffset = Math.min(loadedAtOffset, highWatermark);
            advance();
        });
    }

    public void onElected(int epoch, long firstOffset) {
        queue(() -> {
            leaderEpoch = new LeaderEpoch(epoch, firstOffset);
            advance();
        });
    }

    public void onDeposed() {
        queue(() -> {
            PendingDecisions ended = pending;
            leaderEpoch = null;
            pending = null;
            if (ended != null) {
                LOG.info("No longer the active controller of epoch {}", ended.epoch());
                listeners.forEach(Listener::onStandby);
                for (Proposal<?> proposal : ended.abandon()) {
                    proposal.fail(
                            Errors.NOT_CONTROLLER,
                            "This controller lost leadership; the request may still take effect.");
                }
            }
            advance();
        });
    }

    private void queue(Runnable step) {
        loop.execute(() -> take(step));
    }

    /** The Raft loop takes a short step itself, unless it may set off long work: peers would take the node for dead. */
    private void runShort(Runnable step) {
        if (longWorkAhead) {
            queue(step);
        } else {
            loop.executeHereIfIdle(() -> take(step));
        }
    }

    /** A step that throws stops the node. Those queued behind it would publish an image with records missing. */
    private void take(Runnable step) {
        if (!stepUnfinished) {
            stepUnfinished = true;
            step.run();
            stepUnfinished = false;
            longWorkAhead = log.inTransaction()
                    || !waiting.isEmpty()
                    || (pending == null ? leaderEpoch != null : pending.hasLongWorkAhead());
            queueJobStep();
        }
    }

    /** Each step of a long job is a task of its own, behind whatever arrived during the last. */
    private void queueJobStep() {
        if (!jobStepQueued && pending != null && pending.hasStepToTake()) {
            jobStepQueued = true;
            queue(() -> {
                jobStepQueued = false;
                if (pending != null) {
                    loop.turns().describe("a step of work on the whole cluster");
                    pending.takeStep();
                }
            });
        }
    }

    private void admit(Proposal<?> proposal) {
        waiting.add(proposal);
        decideWaiting();
    }

    private void advance() {
        publish();
        if (pending != null) {
            pending.release(log.visible().endOffset());
        } else if (leaderEpoch != null && log.endOffset() >= leaderEpoch.firstOffset()) {
            // Only now does the image hold all that earlier leaders committed. A decision made sooner could, for
            // example, create a topic that exists already.
            activate(leaderEpoch.epoch());
        }
        decideWaiting();
    }

    private void publish() {
        Committed visible = log.visible();
        // An image that was dropped to make room may come again, but never an older one: a client would see a write
        // vanish that it had been shown.
        if (visible.endOffset() < publishedOffset || (visible.endOffset() == publishedOffset && committed != null)) {
            return;
        }
        raft.offerForSnapshot(visible);
        // A log that has not been bootstrapped would show an empty cluster.
        if (visible.endOffset() >= loadedAtOffset && visible.image().features().hasMetadataVersion()) {
            publishedOffset = visible.endOffset();
            credentials = visible.image();
            committed = visible;
            for (Listener listener : listeners) {
                listener.onCommitted(visible, skippedHistory);
            }
            skippedHistory = false;
            waiters.release(visible);
        }
    }

    private void activate(int epoch) {
        loop.turns().describe("taking over as the active controller");
        var started = new PendingDecisions(
                epoch, log, raft, encoder, clock, commits, heap, gate, read -> confirmed(epoch, read));
        for (Listener listener : listeners) {
            listener.onActive(epoch).forEach(started::decide);
        }
        pending = started;
        LOG.info("Active controller of epoch {}, at offset {}", epoch, log.endOffset());
    }

    private void confirmed(int epoch, long readNumber) {
        runShort(() -> {
            // Reads are numbered anew in each epoch, so a late confirmation would release a read that it does not
            // cover.
            if (pending != null && pending.epoch() == epoch) {
                pending.confirmed(readNumber);
                pending.release(log.visible().endOffset());
                decideWaiting();
            }
        });
    }

    /** A leader that is not yet active keeps proposals waiting: turning them away would only bring them back later. */
    private void decideWaiting() {
        while (!waiting.isEmpty()) {
            if (leaderEpoch == null) {
                waiting.remove().fail(Errors.NOT_CONTROLLER, "This node is not the active controller.");
            } else if (pending != null && !pending.isFull()) {
                pending.decide(waiting.remove());
            } else {
                return;
            }
        }
    }
}
