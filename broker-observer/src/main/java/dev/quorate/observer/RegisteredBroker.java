package dev.quorate.observer;

import dev.quorate.broker.lifecycle.IsrChange;
import dev.quorate.broker.lifecycle.Registration;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.leader.TrafficClass;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.protocol.Errors;

/**
 * This process as a broker of the cluster, for building a data plane of one's own. It heartbeats by itself; the
 * application keeps the data and says which replicas are in sync. Any thread may use it.
 *
 * <p>A broker that is cut off learns only later that it has been replaced. Count a write as done only when every member
 * of the ISR has it, and let followers refuse older leader epochs.
 */
public final class RegisteredBroker implements AutoCloseable {
    private final ClusterObserver observer;
    private final ObserverRole role;
    private final Registration registration;

    RegisteredBroker(ClusterObserver observer) {
        this.observer = observer;
        role = observer.role();
        registration = role.membership().registration();
    }

    /** Returns this broker's id. */
    public int id() {
        return registration.brokerId();
    }

    /** Returns this broker's view of the cluster. Closing either closes both. */
    public ClusterObserver observer() {
        return observer;
    }

    /**
     * Tells the listener of what this broker leads now, and then of each gain and loss.
     *
     * @throws ObserverException if this broker has stopped
     */
    public Subscription onLeadership(LeadershipListener listener) {
        var leaderships = new Leaderships(registration, Objects.requireNonNull(listener));
        return role.feed().subscribe(leaderships::accept, leaderships::loseAll);
    }

    /**
     * Asks the controller to change the ISR of a partition that this broker leads. It also ends a partition's {@linkplain
     * PartitionInfo#recovering recovery}. Until the outcome is known, treat the members of both ISRs as required.
     *
     * @param partition the state that the decision rests on
     * @param members this broker included, each as it was when found in sync
     * @return fails with an {@link ObserverException} if no controller answers in time; the change may then still be made
     * @throws IllegalArgumentException unless the members are distinct replicas and include this broker
     */
    public CompletableFuture<IsrOutcome> reportIsr(PartitionInfo partition, List<BrokerInfo> members) {
        List<Integer> ids = members.stream().map(BrokerInfo::id).toList();
        if (!ids.contains(id())
                || !partition.replicas().containsAll(ids)
                || Set.copyOf(ids).size() < ids.size()) {
            throw new IllegalArgumentException(ids + " cannot be the ISR. Name broker " + id() + " and others of "
                    + partition.replicas() + ", each once.");
        }
        var change = new IsrChange(
                partition.topicId(),
                partition.index(),
                partition.leaderEpoch(),
                partition.partitionEpoch(),
                members.stream()
                        .map(member -> new IsrChange.Member(member.id(), member.epoch()))
                        .toList());
        int timeoutMs = role.node().settings().broker().requestTimeoutMs();
        var request = IsrChange.request(id(), role.membership().lifecycle().epoch(), List.of(change), timeoutMs);
        var outcome = new CompletableFuture<Outcome<AlterPartitionResponseData>>();
        role.node().leaderChannel().send(TrafficClass.FORWARDING, request, outcome::complete);
        return Waits.handOut(role.inTime(outcome.thenApply(RegisteredBroker::verdict)));
    }

    private static IsrOutcome verdict(Outcome<AlterPartitionResponseData> outcome) {
        if (outcome instanceof Outcome.Failed<AlterPartitionResponseData> failed) {
            throw new ObserverException(
                    "The ISR may or may not have changed: " + failed.detail() + ". Report it again.");
        }
        AlterPartitionResponseData response = ((Outcome.Answered<AlterPartitionResponseData>) outcome).response();
        Errors error = Errors.forCode(
                response.errorCode() != Errors.NONE.code()
                        ? response.errorCode()
                        : response.topics().get(0).partitions().get(0).errorCode());
        return switch (error) {
            case NONE -> IsrOutcome.ACCEPTED;
            case INVALID_UPDATE_VERSION, NOT_CONTROLLER -> IsrOutcome.OUTDATED;
            case INELIGIBLE_REPLICA -> IsrOutcome.INELIGIBLE_MEMBER;
            case FENCED_LEADER_EPOCH, NEW_LEADER_ELECTED, STALE_BROKER_EPOCH, UNKNOWN_TOPIC_ID, INVALID_REQUEST ->
                IsrOutcome.NOT_LEADER;
            default -> throw new ObserverException("The controller refused the ISR with " + error + ". See its log.");
        };
    }

    /**
     * Hands this broker's leaderships to others, and stops. With a lasting directory it records a clean shutdown, which
     * promises that no acknowledged data was lost: make the data durable first.
     */
    @Override
    public void close() {
        observer.close();
    }
}
