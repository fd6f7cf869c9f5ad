package dev.quorate.node.role;

import java.util.concurrent.CompletableFuture;

/** What a node does with its replica: controller, broker or observer. */
public interface Role {
    /** Opens its listeners. It runs before the replica starts, so that no change is missed. */
    void start();

    /** Winds down while the replica still runs. Roles stop one at a time, the last started first. */
    default CompletableFuture<Void> stop() {
        return CompletableFuture.completedFuture(null);
    }

    /** Lets go of what it holds outside the platform, once the node has stopped or failed. */
    default void release() {}
}
