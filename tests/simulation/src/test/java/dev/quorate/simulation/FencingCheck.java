package dev.quorate.simulation;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.simulation.Coverage.Event;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.FetchRequestData;

/** Holds each committed fencing and election against the {@link BrokerHistory} of the brokers that it concerns. */
final class FencingCheck {
    /** A second, less what the nodes' clocks round away. */
    private static final long SILENCE_MICROS = 998 * World.MS;

    /** Brokers that died in one instant, and so must not inherit from each other. */
    final Set<Integer> diedTogether = new HashSet<>();

    private final Cluster cluster;
    private final World world;
    private final Map<Integer, BrokerHistory> histories = new HashMap<>();
    private Committed newest = Committed.NOTHING;

    FencingCheck(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
        cluster.brokers.forEach(broker -> histories.put(broker.id, new BrokerHistory(world)));
        cluster.onRequest = this::onRequest;
        cluster.onImage = this::onImage;
    }

    BrokerHistory of(Machine broker) {
        return histories.get(broker.id);
    }

    MetadataImage image() {
        return newest.image();
    }

    private void onRequest(SimulatedCall<?, ?> call) {
        int sender = call.data() instanceof BrokerHeartbeatRequestData beat
                ? beat.brokerId()
                : call.data() instanceof FetchRequestData fetch
                        ? fetch.replicaState().replicaId()
                        : -1;
        if (histories.containsKey(sender) && call.server.machine == cluster.leader()) {
            histories.get(sender).onRequest(call.data() instanceof BrokerHeartbeatRequestData);
        }
    }

    private void onImage(Committed committed) {
        if (committed.endOffset() < newest.endOffset()) {
            return;
        }
        MetadataImage before = image();
        newest = committed;
        for (RegisterBrokerRecord broker : image().brokers().all()) {
            int id = broker.brokerId();
            if (!broker.fenced()) {
                histories.get(id).sessionEndMicros = 0;
            } else if (before.brokers().isActive(id)) {
                requireGrounds(id, histories.get(id));
                histories.get(id).onFenced();
            }
        }
        for (Topic topic : image().topics().all()) {
            Topic earlier = before.topics().byId(topic.id());
            if (earlier != null && !earlier.equals(topic)) {
                topic.forEachPartition(partition -> checkLeader(earlier.partition(partition.partitionId()), partition));
            }
        }
    }

    private void requireGrounds(int id, BrokerHistory history) {
        boolean unreachable = 2 * history.votersThatLostIt.size() > cluster.shape.voters()
                && history.longestSilenceMicros() >= SILENCE_MICROS;
        world.require(
                history.died || unreachable || history.hasSessionLapsed(),
                () -> "Broker " + id + " lives and can be reached, and was fenced early. The voters "
                        + history.votersThatLostIt + " had lost it, and its longest silence was "
                        + history.longestSilenceMicros() / World.MS + " ms");
    }

    private void checkLeader(PartitionRecord before, PartitionRecord after) {
        int leader = after.leader();
        if (leader == before.leader() || leader == PartitionRecord.NO_LEADER) {
            return;
        }
        // A leader that is handed back to a dead broker before anything is known of its death is nobody's fault.
        world.require(
                !diedTogether.contains(leader)
                        || !diedTogether.contains(before.leader())
                        || image().brokers().isActive(before.leader()),
                () -> "Broker " + leader + " inherits a partition from " + before.leader() + ", and died with it");
        // As in Kafka, the last leader leads again once no replica is known to be complete. Waiting would gain nothing.
        int lastLeader = before.lastKnownElr().length == 1 ? before.lastKnownElr()[0] : before.leader();
        if (after.leaderRecoveryState() == PartitionRecord.RECOVERING
                && leader != lastLeader
                && before.leaderRecoveryState() != PartitionRecord.RECOVERING) {
            world.coverage.note(Event.UNCLEAN_ELECTION);
            for (int replica : after.replicas()) {
                world.require(
                        histories.get(replica).sessionEndMicros <= world.micros(),
                        () -> "Broker " + leader + " was elected uncleanly before the session of " + replica
                                + " had ended");
            }
        }
    }
}
