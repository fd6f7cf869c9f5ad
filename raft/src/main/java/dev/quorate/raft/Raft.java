package dev.quorate.raft;

import dev.quorate.raft.RaftResponse.Verdict;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * One replica, as a deterministic state machine for one thread.
 *
 * <p>The driver feeds it any number of inputs, then calls {@link #poll}, then syncs the log if it has changed and no
 * sync is in flight. Every {@code nowMs} is monotonic. Callbacks run inside these methods and must not call back in.
 */
public interface Raft {
    /** What {@link #propose} returns when it has appended nothing. */
    long REFUSED = -1;

    /** A peer's or an operator's request, whose cluster id has been checked. */
    void handle(RaftRequest request, SenderInfo senderInfo, Responder responder, long nowMs);

    void onResponse(Outbound outbound, RaftResponse response, SenderInfo senderInfo, long nowMs);

    void onFailure(Outbound outbound, Outbound.Failure failure, long nowMs);

    /** More of a long response has arrived, though not its end. */
    void onProgress(Outbound outbound, long nowMs);

    /** The IP addresses that {@link Outbox#resolve} has found, which are none if the name does not resolve. */
    void onResolved(Endpoint server, List<String> addresses, long nowMs);

    /** The log is durable below this offset. Both values are the log's when the sync was begun. */
    void onSynced(long endOffset, long generation, long nowMs);

    /**
     * Does what the inputs and the time call for: sends requests and answers parked fetches.
     *
     * @return the time by which to poll again if no input comes. It may be now.
     */
    long poll(long nowMs);

    /**
     * Appends one data batch. Raft's own control batches may come between two proposals.
     *
     * @return its end offset, or {@link #REFUSED} if this node does not lead that epoch or is handing it over. After
     *     one refusal every later proposal of the epoch is refused too, but earlier ones may still commit.
     */
    long propose(int epoch, ByteBuffer batch);

    /**
     * Finds out whether this node still led the epoch at some moment after this call, which makes a read that was
     * computed before the call linearizable. Calls that arrive together share one round of messages.
     */
    void confirmLeadership(int epoch, Confirmation confirmation, long nowMs);

    /**
     * Lets a voter catch up, then hands over to it. The verdict comes when the new leader is known.
     *
     * @param targetId {@link ReplicaKey#NO_ID} for the voter that is furthest ahead
     */
    void transferLeadership(int targetId, int timeoutMs, Consumer<Verdict> whenDone, long nowMs);

    /** Raises {@code kraft.version}, and answers when that has committed. */
    void upgradeKraftVersion(int version, Consumer<Verdict> whenDone, long nowMs);

    /** The verdict that {@link #upgradeKraftVersion} would give, with nothing changed. */
    Verdict checkKraftVersionUpgrade(int version, long nowMs);

    /** Hands over if this node leads, and never stands again. Keep driving it until {@code whenDone} has run. */
    void shutDown(Runnable whenDone, long nowMs);

    RaftStatus status();

    /** The membership in force after the records below this offset, for a snapshot that ends there. */
    Membership membershipAt(long endOffset);

    /** The outcome of {@link #confirmLeadership}. */
    @FunctionalInterface
    interface Confirmation {
        void complete(boolean stillLeader);
    }
}
