package dev.quorate.node.role;

import dev.quorate.image.record.Origin;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One operation on the active controller. It runs on the state loop, and ends in {@link #complete} or {@link #fail}. */
public interface Proposal<R> {
    /** Runs at most once. */
    Decision<R> decide(Head head);

    /** A cache that has reached {@code endOffset} shows all that the decision saw and did. */
    void complete(R reply, long endOffset);

    /** With {@code NOT_CONTROLLER} after {@link #decide}, the records may yet commit under another leader. */
    void fail(Errors error, String message);

    /** Fails with the error that one of Kafka's API exceptions stands for. Anything else is a fault of ours. */
    default void failWith(RuntimeException cause) {
        if (cause instanceof ApiException) {
            fail(Errors.forException(cause), String.valueOf(cause.getMessage()));
        } else {
            LoggerFactory.getLogger(Proposal.class).error("A decision failed, and nothing was written for it", cause);
            fail(Errors.UNKNOWN_SERVER_ERROR, "The controller failed on this request. See its log.");
        }
    }

    /** Whether anyone awaits a decision that writes nothing. If not, such a decision ends with {@link #decide}. */
    default boolean isRead() {
        return true;
    }

    /** The heap that a reply holds while it waits to be sent, roughly. */
    default long weigh(R reply) {
        return 0;
    }

    /** Who asked, for the audit trail. */
    default @Nullable Origin origin() {
        return null;
    }
}
