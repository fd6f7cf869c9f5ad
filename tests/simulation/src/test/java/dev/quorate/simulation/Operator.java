package dev.quorate.simulation;

import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.Membership;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.simulation.Coverage.Event;
import dev.quorate.storage.Uuids;
import java.util.List;
import org.apache.kafka.common.message.AddRaftVoterRequestData;
import org.apache.kafka.common.message.AddRaftVoterRequestData.Listener;
import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.apache.kafka.common.message.RemoveRaftVoterRequestData;
import org.apache.kafka.common.message.RemoveRaftVoterResponseData;

/** Changes the quorum through the requests that the tools send, and does not wait to see what comes of them. */
final class Operator {
    private static final int TIMEOUT_MS = 1000;

    private final Cluster cluster;
    private final World world;
    private final int fewestVoters;

    Operator(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
        fewestVoters = world.pick(List.of(1, 3));
    }

    void transferLeadership() {
        Machine leader = cluster.leader();
        if (leader != null) {
            int target = world.chance(0.3) ? ReplicaKey.NO_ID : world.pick(cluster.controllers).id;
            leader.tell("is asked to hand over to " + target);
            send(
                    leader,
                    Apis.TRANSFER_LEADERSHIP,
                    new AddRaftVoterRequestData()
                            .setClusterId(Machine.CLUSTER_ID)
                            .setVoterId(target)
                            .setTimeoutMs(TIMEOUT_MS),
                    Event.LEADERSHIP_TRANSFERRED);
        }
    }

    /** Says once, and truthfully, that the cluster is new, to a node that is waiting for its peers. */
    void consentToFounding() {
        for (Machine machine : world.shuffled(cluster.controllers)) {
            if (!cluster.invariants.hasSeenALeader()
                    && machine.isUp()
                    && machine.disk.exists(MachineFiles.FOUNDING_WAIT)) {
                machine.tell("is given consent to found");
                world.coverage.note(Event.CONSENT);
                cluster.foundingWasConsented = true;
                machine.disk.withoutFaults(() -> machine.files.write(MachineFiles.FOUNDING_CONSENT, new byte[0]));
                return;
            }
        }
    }

    void changeVoters() {
        Machine leader = cluster.leader();
        if (leader == null || cluster.shape.staysStatic()) {
            return;
        }
        Membership membership = leader.process().status().membership();
        Machine subject = world.chance(0.2) ? leader : world.pick(cluster.controllers);
        if (!membership.isDynamic()) {
            leader.tell("is asked to raise kraft.version");
            leader.process().node().quorum().upgradeKraftVersion(/* validateOnly= */ false, verdict -> {});
        } else if (membership.voters().find(subject.id) == null) {
            add(leader, subject);
        } else if (membership.voters().size() > fewestVoters
                || !membership.voters().contains(subject.key())) {
            remove(leader, membership.voters().find(subject.id).key());
        }
    }

    private void add(Machine leader, Machine subject) {
        leader.tell("is asked to add voter " + subject.id);
        var request = new AddRaftVoterRequestData()
                .setClusterId(Machine.CLUSTER_ID)
                .setVoterId(subject.id)
                .setVoterDirectoryId(Uuids.toKafka(subject.key().directory()))
                .setTimeoutMs(TIMEOUT_MS);
        request.listeners()
                .add(new Listener()
                        .setName(ClusterShape.LISTENER)
                        .setHost(ClusterShape.host(subject.id))
                        .setPort(ClusterShape.PORT));
        send(leader, Apis.ADD_RAFT_VOTER, request, Event.VOTER_ADDED);
    }

    private void remove(Machine leader, ReplicaKey voter) {
        leader.tell("is asked to remove voter " + voter.id());
        var request = new RemoveRaftVoterRequestData()
                .setClusterId(Machine.CLUSTER_ID)
                .setVoterId(voter.id())
                .setVoterDirectoryId(Uuids.toKafka(voter.directory()));
        SimulatedConnection.ofClient(cluster, leader.id)
                .send(Apis.REMOVE_RAFT_VOTER, version -> request, 2 * TIMEOUT_MS, outcome -> {
                    if (outcome instanceof Outcome.Answered<RemoveRaftVoterResponseData> answered
                            && answered.response().errorCode() == 0) {
                        world.coverage.note(Event.VOTER_REMOVED);
                    }
                });
    }

    private void send(
            Machine leader,
            Api<AddRaftVoterRequestData, AddRaftVoterResponseData> api,
            AddRaftVoterRequestData request,
            Event onSuccess) {
        SimulatedConnection.ofClient(cluster, leader.id).send(api, version -> request, 2 * TIMEOUT_MS, outcome -> {
            if (outcome instanceof Outcome.Answered<AddRaftVoterResponseData> answered
                    && answered.response().errorCode() == 0) {
                world.coverage.note(onSuccess);
            }
        });
    }
}
