package dev.quorate.controller.decision;

import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;

/** A write: from the head state and a request to records and a reply. Throwing an API exception refuses the request. */
@FunctionalInterface
public interface Command<Q, R> {
    Decision<R> decide(Head head, Request<Q> request);
}
