package dev.quorate.simulation;

import dev.quorate.node.rpc.Api;
import dev.quorate.node.rpc.Apis;
import dev.quorate.node.rpc.Ids;
import dev.quorate.node.rpc.Outcome;
import dev.quorate.raft.Membership;
import dev.quorate.raft.ReplicaKey;
import org.apache.kafka.common.message.AddRaftVoterRequestData;
import org.apache.kafka.common.message.AddRaftVoterRequestData.Listener;
import org.apache.kafka.common.message.RemoveRaftVoterRequestData;
import org.apache.kafka.common.message.RemoveRaftVoterResponseData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Changes the quorum through the requests that the tools send, and does not wait to see what comes of them. */
final class Operator {
    private static final int TIMEOUT_MS = 1000;

    private final Cluster cluster;
    private final World world;
    /** A removal of unknown outcome may yet take effect, and a second would then leave too few voters. */
    private boolean removing;

    Operator(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
    }

    void transferLeadership() {
        Machine leader = cluster.leader();
        if (leader != null) {
            int target = world.chance(0.3) ? ReplicaKey.NO_ID : world.pick(cluster.controllers).id;
            leader.tell("is asked to hand over to " + target);
            send(
                    leader,
                    Apis.TRANSFER_LEADERSHIP,
                    new AddRaftVoterRequestData().setVoterId(target).setTimeoutMs(TIMEOUT_MS));
        }
    }

    void changeVoters() {
        Machine leader = cluster.leader();
        if (leader == null || cluster.shape.quorum() == Shape.Quorum.STATIC) {
            return;
        }
        Membership membership = leader.process().status().membership();
        Machine subject = world.chance(0.2) ? leader : world.pick(cluster.controllers);
        // Two voters cannot spare a disk.
        int fewest = cluster.shape.spareDisks() > 0 ? 3 : 1;
        if (!membership.isDynamic()) {
            leader.tell("is asked to raise kraft.version");
            leader.process().node().quorum().upgradeKraftVersion(/* validateOnly= */ false, verdict -> {});
        } else if (membership.voters().find(subject.id) == null) {
            add(leader, subject);
        } else if (membership.voters().size() > fewest || !membership.voters().contains(subject.key())) {
            remove(leader, membership.voters().find(subject.id).key());
        }
    }

    private void add(Machine leader, Machine subject) {
        leader.tell("is asked to add voter " + subject.id);
        var request = new AddRaftVoterRequestData()
                .setVoterId(subject.id)
                .setVoterDirectoryId(Ids.toWire(subject.key().directory()))
                .setTimeoutMs(TIMEOUT_MS);
        request.listeners()
                .add(new Listener()
                        .setName(Shape.LISTENER)
                        .setHost(Shape.host(subject.id))
                        .setPort(Shape.PORT));
        send(leader, Apis.ADD_RAFT_VOTER, request);
    }

    private void remove(Machine leader, ReplicaKey voter) {
        if (removing) {
            return;
        }
        leader.tell("is asked to remove voter " + voter.id());
        removing = true;
        var request = new RemoveRaftVoterRequestData()
                .setVoterId(voter.id())
                .setVoterDirectoryId(Ids.toWire(voter.directory()));
        SimulatedConnection.ofClient(cluster, leader.id)
                .send(Apis.REMOVE_RAFT_VOTER, version -> request, 2 * TIMEOUT_MS, outcome -> {
                    removing = !(outcome instanceof Outcome.Answered<RemoveRaftVoterResponseData> answered)
                            || answered.response().errorCode() != 0;
                    removing &= cluster.shape.spareDisks() > 0;
                });
    }

    private <Q extends ApiMessage> void send(Machine leader, Api<Q, ?> api, Q request) {
        SimulatedConnection.ofClient(cluster, leader.id).send(api, version -> request, 2 * TIMEOUT_MS, outcome -> {});
    }
}
