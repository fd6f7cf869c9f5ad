package dev.quorate.controller;

import dev.quorate.node.replica.Decision;
import dev.quorate.node.replica.Head;
import dev.quorate.node.rpc.Request;

/** A write: from the head state and a request to records and a reply. Throwing an API exception refuses the request. */
@FunctionalInterface
public interface Command<Q, R> {
    Decision<R> decide(Head head, Request<Q> request);
}
