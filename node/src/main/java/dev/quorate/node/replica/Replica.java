package dev.quorate.node.replica;

import dev.quorate.image.MetadataImage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** This node's copy of the metadata, as its roles see it. Any thread may call. */
public interface Replica {
    /** Told of changes, in order, on the state loop. It must be quick. */
    interface Listener {
        /**
         * Called from the moment the replica has loaded.
         *
         * @param skippedHistory whether a snapshot, or the initial load, stands in for records since the last call
         */
        default void onCommitted(Committed committed, boolean skippedHistory) {}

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

    /** The newest committed image, or null until this node has caught up with a leader once. It never goes back. */
    @Nullable
    Committed committed();

    /** What logins are checked against: the committed image or, before that, all that the local disk holds. */
    MetadataImage credentials();

    /** Only before the node starts. */
    void addListener(Listener listener);

    /** Completes once {@link #committed} has reached the offset. Cancel it, or time it out, to stop waiting. */
    CompletableFuture<Committed> reach(long endOffset);

    /** Whether this node believes that it is the active controller. */
    boolean isActive();

    /** Decides on the state loop, or fails with {@code NOT_CONTROLLER}. */
    <R> void propose(Proposal<R> proposal);

    /** As {@link #propose}, for a decision so quick that the calling thread may make it. */
    <R> void proposeSmall(Proposal<R> proposal);
}
