package dev.quorate.broker.forward;

import dev.quorate.broker.work.CallRunner;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.node.protocol.leader.Sender;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Replica;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Relays a request and its response byte for byte. It holds a write's response back until the cache shows the write,
 * so that the client sees it in this node's next answer.
 */
public final class Forwarder {
    private static final Logger LOG = LoggerFactory.getLogger(Forwarder.class);

    private final Loop loop;
    private final CallRunner runner;
    private final Envelopes envelopes;
    private final CommitPoint commitPoint;
    private final Replica replica;
    private final long timeoutMs;
    private boolean warnedOfUnknownCommitPoint;

    public Forwarder(
            Loop raftLoop,
            CallRunner runner,
            Envelopes envelopes,
            CommitPoint commitPoint,
            Replica replica,
            long timeoutMs) {
        this.loop = raftLoop;
        this.runner = runner;
        this.envelopes = envelopes;
        this.commitPoint = commitPoint;
        this.replica = replica;
        this.timeoutMs = timeoutMs;
    }

    void read(Call<?, ?> call) {
        read(call, timeoutMs);
    }

    void read(Call<?, ?> call, long limitMs) {
        relay(call, call.frame(), limitMs, response -> call.replyEncoded(response.responseData()));
    }

    void write(Call<?, ?> call) {
        write(call, call.frame(), call::replyEncoded);
    }

    /** Sends {@code frame} in the call's name. Any failure ends the call; a response goes to {@code finish}. */
    void write(Call<?, ?> call, ByteBuffer frame, Consumer<ByteBuffer> finish) {
        relay(
                call,
                frame,
                timeoutMs,
                response -> awaitCache(call, response, () -> finish.accept(response.responseData())));
    }

    private void relay(Call<?, ?> call, ByteBuffer frame, long limitMs, Consumer<EnvelopeResponseData> onResponse) {
        envelopes.send(call.caller(), new Sender(call.share(), call::hasCallerLeft), frame, limitMs, outcome -> {
            if (outcome instanceof Outcome.Answered<EnvelopeResponseData> answered) {
                EnvelopeResponseData response = answered.response();
                if (response.errorCode() == Errors.NONE.code() && response.responseData() != null) {
                    onResponse.accept(response);
                } else {
                    reportRejectedEnvelope(call, Errors.forCode(response.errorCode()));
                }
            } else if (outcome instanceof Outcome.Failed<EnvelopeResponseData> failed) {
                refuse(
                        call,
                        Errors.REQUEST_TIMED_OUT,
                        "No controller answered: " + failed.detail() + ". A change may or may not have been made."
                                + " Check the controllers with 'quorate metadata-quorum health'.");
            }
        });
    }

    private void reportRejectedEnvelope(Call<?, ?> call, Errors error) {
        if (error == Errors.UNSUPPORTED_VERSION) {
            // A client learns versions only when it connects.
            call.disconnect("The active controller does not speak this version of "
                    + call.api().name() + ".");
        } else if (error == Errors.CLUSTER_AUTHORIZATION_FAILED) {
            // The fault is this node's, so the client must not be told that it lacks a permission.
            refuse(
                    call,
                    Errors.UNKNOWN_SERVER_ERROR,
                    "The controller takes no requests from this broker. Give the broker's principal the"
                            + " CLUSTER_ACTION permission on the cluster.");
        } else {
            refuse(
                    call,
                    Errors.UNKNOWN_SERVER_ERROR,
                    "The controller refused the forwarded request with " + error + ". See the controller's log.");
        }
    }

    private void awaitCache(Call<?, ?> call, EnvelopeResponseData response, Runnable reply) {
        OptionalLong stated = Tags.COMMITTED_OFFSET.findLong(response);
        if (stated.isPresent()) {
            replyOnceReached(call, reply, stated.getAsLong());
            return;
        }
        commitPoint.find().whenComplete((endOffset, failure) -> {
            if (failure == null) {
                replyOnceReached(call, reply, endOffset);
            } else if (failure instanceof TimeoutException) {
                refuseAsBehind(call);
            } else {
                warnOnce(failure);
                reply.run();
            }
        });
    }

    private void replyOnceReached(Call<?, ?> call, Runnable reply, long endOffset) {
        CompletableFuture<Committed> reached = replica.reach(endOffset);
        if (reached.isDone() && !reached.isCompletedExceptionally()) {
            reply.run();
            return;
        }
        Loop.Timer limit = loop.schedule(timeoutMs, () -> reached.cancel(false));
        reached.whenComplete((committed, failure) -> {
            if (failure == null) {
                reply.run();
            } else {
                refuseAsBehind(call);
            }
            limit.cancel();
        });
    }

    private void warnOnce(Throwable failure) {
        if (!warnedOfUnknownCommitPoint) {
            warnedOfUnknownCommitPoint = true;
            LOG.warn("Clients may not see their own writes in this node's next answer: {}.", failure.getMessage());
        }
    }

    private void refuseAsBehind(Call<?, ?> call) {
        refuse(
                call,
                Errors.REQUEST_TIMED_OUT,
                "The controller handled the request, but this node lost the quorum before it saw the result."
                        + " Check the controllers, and then whether the change was made.");
    }

    /** A refusal names each item, so it parses the request, which must not hold up the Raft loop. */
    private void refuse(Call<?, ?> call, Errors error, String message) {
        if (!call.endIfCallerLeft()) {
            runner.bySize(call, () -> call.refuse(error, message));
        }
    }
}
