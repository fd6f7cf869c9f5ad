package dev.quorate.controller.decision;

import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Committed;
import org.jspecify.annotations.Nullable;

/** Answers a routine request on the active controller's network thread, so that it never queues behind a long write. */
@FunctionalInterface
public interface FastPath<Q, R> {
    /** Returns null when the request needs a decision after all. */
    @Nullable
    R answer(Committed committed, Request<Q> request);
}
