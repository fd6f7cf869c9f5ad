package dev.quorate.tools.client;

import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.role.health.ReplicaReport;

/** What one address said while a tool looked for the leader. */
public sealed interface NodeAnswer {
    /** No answer has come. */
    record Silent() implements NodeAnswer {}

    /** The connection or the request failed. */
    record Unreachable(Outcome.Cause cause, String detail) implements NodeAnswer {}

    /** A Quorate controller that does not lead, in its own words. */
    record Reported(ReplicaReport report) implements NodeAnswer {}

    /**
     * A stock controller that does not lead. It tells no more than whom it follows.
     *
     * @param leaderId negative if it knows none
     */
    record StockStandby(int leaderId) implements NodeAnswer {}

    /** A controller of either kind that turns the question away, as one does that has not loaded its ACLs. */
    record Refusing(String reason) implements NodeAnswer {}

    /** A broker that is up, but has had no answer from an active controller. */
    record WaitingBroker() implements NodeAnswer {}

    default boolean hasAnswered() {
        return !(this instanceof Silent || this instanceof Unreachable);
    }

    default boolean followsALeader() {
        return (this instanceof StockStandby standby && standby.leaderId() >= 0)
                || (this instanceof Reported reported
                        && reported.report().leaderId() >= 0
                        && reported.report().leaderId() != reported.report().nodeId());
    }
}
