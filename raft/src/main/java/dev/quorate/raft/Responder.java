package dev.quorate.raft;

/** The way back to whoever sent a request. Raft calls it exactly once, perhaps much later. */
@FunctionalInterface
public interface Responder {
    void respond(RaftResponse response, SenderInfo senderInfo);
}
