package dev.quorate.tools.quorum;

import dev.quorate.monitor.health.ReplicationProgress;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.Refusals;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AddRaftVoterRequestData;
import org.apache.kafka.common.message.AddRaftVoterRequestData.Listener;
import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.apache.kafka.common.message.RemoveRaftVoterRequestData;
import org.apache.kafka.common.message.RemoveRaftVoterResponseData;
import org.apache.kafka.common.message.UnregisterControllerRequestData;
import org.apache.kafka.common.message.UnregisterControllerResponseData;
import org.apache.kafka.common.protocol.Errors;

/**
 * Asks the leader to change the voters. A Quorate leader makes the safety checks, for a dry run too. Where it cannot
 * be asked to, because the leader or the broker in between is stock Kafka, they are made here.
 */
final class VoterChanges {
    private final ClusterClient client;
    private final QuorumView quorum;

    public VoterChanges(ClusterClient client) {
        this.client = client;
        quorum = QuorumView.of(client.describeQuorum());
    }

    QuorumView quorum() {
        return quorum;
    }

    void requireDynamic() {
        if (!quorum.isDynamic()) {
            throw new CommandException("This quorum is static, so its voters are fixed by controller.quorum.voters."
                    + " Make it dynamic with 'quorate features upgrade --feature kraft.version=1'.");
        }
    }

    Replica requireObserver(int id) {
        Replica observer = quorum.observer(id);
        if (observer == null) {
            throw new CommandException("Controller " + id + " is not fetching from the leader. Format it with"
                    + " --no-initial-controllers and start it, then add it.");
        }
        return observer;
    }

    void requireNonVoter(int id) {
        if (quorum.voter(id) != null) {
            throw new CommandException(
                    "Controller " + id + " is already a voter. If it has a new disk, use replace-controller.");
        }
    }

    void checkAdding(NewVoter newVoter) {
        if (leaderOffers(Apis.CHECK_ADD_VOTER)) {
            send(Apis.CHECK_ADD_VOTER, newVoter);
        } else if (!requireObserver(newVoter.id()).directoryId().equals(newVoter.directoryId())) {
            throw new CommandException("Controller " + newVoter.id() + " is not running on directory "
                    + newVoter.directoryId() + ". Check that these are the settings that it was started with.");
        }
    }

    public void add(NewVoter newVoter) {
        send(Apis.ADD_RAFT_VOTER, newVoter);
    }

    void checkRemoving(Replica voter) {
        if (leaderOffers(Apis.CHECK_REMOVE_VOTER)) {
            send(Apis.CHECK_REMOVE_VOTER, voter);
            return;
        }
        ReplicationProgress health = QuorumWatch.ofFetches(client);
        if (!health.canRemove(voter.id())) {
            throw new CommandException("Without controller " + voter.id() + " there would be no live majority"
                    + (health.allCount()
                            ? ". Add another voter first."
                            : ": voter " + String.join(", ", health.problems()) + ". Bring that back first."));
        }
    }

    public void remove(Replica voter) {
        if (!quorum.isQuorate()) {
            checkRemoving(voter);
        }
        send(Apis.REMOVE_RAFT_VOTER, voter);
    }

    /** Drops the controller's registration, which would otherwise hold back feature upgrades. */
    void unregister(int id) {
        if (id == quorum.leader().id()) {
            awaitSuccessor();
        }
        UnregisterControllerResponseData response = client.call(
                Apis.UNREGISTER_CONTROLLER,
                new UnregisterControllerRequestData().setControllerId(id),
                reply -> hasLeaderMoved(reply.errorCode()));
        Refusals.check("unregister controller " + id, response.errorCode(), response.errorMessage());
    }

    /** The quorum once a later epoch has a leader. */
    QuorumView awaitSuccessor() {
        return await(
                "No other controller has taken over. See 'metadata-quorum health'.",
                now -> now.epoch() > quorum.epoch());
    }

    QuorumView await(String failure, Predicate<QuorumView> condition) {
        long deadline = Clock.SYSTEM.monotonicMs() + client.timeoutMs();
        while (Clock.SYSTEM.monotonicMs() < deadline) {
            QuorumView now = QuorumView.of(client.describeQuorum());
            if (condition.test(now)) {
                return now;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
        throw new CommandException(failure);
    }

    boolean leaderOffers(Api<?, ?> api) {
        return quorum.isQuorate() && client.apiVersions().apiKeys().find(api.key()) != null;
    }

    private void send(Api<AddRaftVoterRequestData, AddRaftVoterResponseData> api, NewVoter newVoter) {
        AddRaftVoterRequestData request = new AddRaftVoterRequestData()
                .setClusterId(null)
                .setTimeoutMs(client.timeoutMs())
                .setVoterId(newVoter.id())
                .setVoterDirectoryId(newVoter.endpoints().isEmpty() ? Uuid.ZERO_UUID : newVoter.directoryId());
        for (NamedAddress endpoint : newVoter.endpoints()) {
            request.listeners()
                    .add(new Listener()
                            .setName(endpoint.listener())
                            .setHost(endpoint.address().host())
                            .setPort(endpoint.address().port()));
        }
        AddRaftVoterResponseData response = client.call(api, request, reply -> hasLeaderMoved(reply.errorCode()));
        try {
            Refusals.check("add controller " + newVoter.id(), response.errorCode(), response.errorMessage());
        } catch (CommandException e) {
            // The leader calls a request invalid while the controller is in repair, or has not registered its address.
            if (response.errorCode() == Errors.INVALID_REQUEST.code()) {
                throw new NotYetException(e.getMessage()
                        + (newVoter.endpoints().isEmpty()
                                ? " It may not have registered yet; --wait covers that."
                                : ""));
            }
            throw response.errorCode() == Errors.REQUEST_TIMED_OUT.code()
                    ? new NotYetException(String.valueOf(e.getMessage()))
                    : e;
        }
    }

    private void send(Api<RemoveRaftVoterRequestData, RemoveRaftVoterResponseData> api, Replica voter) {
        RemoveRaftVoterRequestData request = new RemoveRaftVoterRequestData()
                .setClusterId(null)
                .setVoterId(voter.id())
                .setVoterDirectoryId(voter.directoryId());
        RemoveRaftVoterResponseData response = client.call(api, request, reply -> hasLeaderMoved(reply.errorCode()));
        Refusals.check("remove controller " + voter.id(), response.errorCode(), response.errorMessage());
    }

    private static boolean hasLeaderMoved(short errorCode) {
        return errorCode == Errors.NOT_LEADER_OR_FOLLOWER.code() || errorCode == Errors.NOT_CONTROLLER.code();
    }
}
