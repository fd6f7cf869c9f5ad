package dev.quorate.node.role;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.Origin;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** This node's copy of the metadata, as its roles see it. Any thread may call. */
public interface Replica {
    /** Sees what an administrator's request would do before it is written, on the state loop. */
    @FunctionalInterface
    interface Gate {
        /** Throws one of Kafka's API exceptions to refuse it. */
        void admit(Origin origin, MetadataImage before, MetadataImage after);

        /** Whether a refusal is likely enough for a validate-only request to be replayed, which doubles its cost. */
        default boolean mayRefuse(MetadataImage image) {
            return false;
        }
    }

    /** Told of changes, in order, on the state loop. It must be quick. */
    interface Listener {
        /**
         * Called from the moment the replica has loaded.
         *
         * @param skippedHistory whether a snapshot, or the initial load, stands in for records since the last call
         */
        default void onCommitted(Committed committed, boolean skippedHistory) {}

        /**
         * The heap has no room for the last image beside the snapshot that replaces it, so whoever keeps that image must
         * let go of it. The next call of {@link #onCommitted} brings a newer one.
         *
         * @param remains that image without its topics, configs and quotas, which may be kept instead
         */
        default void onUnloaded(Committed remains) {}

        /** This node leads and has replayed all that came before. Returns the proposals that must come first. */
        default List<Proposal<?>> onActive(int epoch) {
            return List.of();
        }

        default void onStandby() {}

        /** Whether batches that commit together must still be told one by one, at the cost of an image each. */
        default boolean needsEveryBatch() {
            return false;
        }
    }

    /**
     * The newest committed image. It never goes back. It is null until this node has caught up with a leader once, and
     * again while the node loads a snapshot that does not fit the heap beside it.
     */
    @Nullable
    Committed committed();

    /** What logins are checked against: the committed image or, before that, all that the local disk holds. */
    MetadataImage credentials();

    /** Only before the node starts. */
    void addListener(Listener listener);

    /** Only before the node starts. */
    void guardWith(Gate gate);

    /** Completes once {@link #committed} has reached the offset. Cancel it, or time it out, to stop waiting. */
    CompletableFuture<Committed> reach(long endOffset);

    /** Whether this node believes that it is the active controller. */
    boolean isActive();

    /** Decides on the state loop, or fails with {@code NOT_CONTROLLER}. */
    <R> void propose(Proposal<R> proposal);

    /** As {@link #propose}, for a decision so quick that the calling thread may make it. */
    <R> void proposeSmall(Proposal<R> proposal);
}
