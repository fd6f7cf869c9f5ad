package dev.quorate.simulation;

import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.simulation.Coverage.Event;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.message.FetchRequestData;

/** Checks that a voter is sent to repair when it comes back to a leader with less than it had acknowledged to it. */
final class LostAcknowledgementCheck {
    private record Acknowledgement(int epoch, long offset) {}

    private final Cluster cluster;
    private final World world;
    private final Map<Integer, Acknowledgement> received = new HashMap<>();
    /** By node, what the leader holds against the present process until that has had its first answer. */
    private final Map<Integer, Acknowledgement> broken = new HashMap<>();

    LostAcknowledgementCheck(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
    }

    void onFetch(SimulatedProcess server, FetchRequestData request) {
        int id = request.replicaState().replicaId();
        if (id == ReplicaKey.NO_ID || id >= ClusterShape.BROKER || !server.machine.leads()) {
            return;
        }
        var fetch = request.topics().get(0).partitions().get(0);
        int epoch = server.status().leadership().epoch();
        Acknowledgement last = received.get(id);
        if (fetch.currentLeaderEpoch() == epoch
                && fetch.lastFetchedEpoch() == epoch
                && server.status().membership().voters().find(id) != null
                && (last == null
                        || epoch > last.epoch()
                        || (epoch == last.epoch() && fetch.fetchOffset() > last.offset()))) {
            received.put(id, new Acknowledgement(epoch, fetch.fetchOffset()));
        }
    }

    void onStart(Machine machine, RaftStatus first) {
        Acknowledgement last = received.get(machine.id);
        if (last != null && machine.history.isBehindItsPast() && first.logEnd().endOffset() < last.offset()) {
            broken.put(machine.id, last);
        } else {
            broken.remove(machine.id);
        }
    }

    void onStatus(Machine machine, RaftStatus before, RaftStatus now) {
        if (broken.isEmpty() || now.logEnd().equals(before.logEnd())) {
            return;
        }
        Acknowledgement last = broken.remove(machine.id);
        Machine leader = cluster.leader();
        if (last != null
                && leader != null
                && leader.process().status().leadership().epoch() == last.epoch()
                && leader.process().status().membership().voters().contains(machine.key())
                && now.leadership().epoch() == last.epoch()
                && now.durableOffset() < last.offset()
                && now.membership().voters().contains(machine.key())) {
            world.coverage.note(Event.OLD_COPY_NOTICED);
            world.require(
                    now.repair() != null,
                    () -> "Node " + machine.id + " had acknowledged " + last + ", and fetches less without a repair");
        }
    }
}
