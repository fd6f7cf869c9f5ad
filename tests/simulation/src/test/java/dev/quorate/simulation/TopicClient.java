package dev.quorate.simulation;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.simulation.Coverage.Event;
import dev.quorate.storage.Uuids;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.jspecify.annotations.Nullable;

/** Creates and deletes topics through the broker, whose next answer must show each change that it has acknowledged. */
final class TopicClient {
    private static final long TIMEOUT_MS = 2500;
    private static final int TOPICS_TO_KEEP = 4;

    private final Cluster cluster;
    private final World world;
    private final SimulatedConnection broker;
    private final Map<String, Integer> partitionsAskedFor = new TreeMap<>();
    private final Deque<String> existing = new ArrayDeque<>();
    /** By id, since a creation that the broker sent twice may come again after the deletion, as in Kafka. */
    private final Set<UUID> deleted = new HashSet<>();

    private @Nullable SimulatedProcess servedBy;
    private boolean stopped;

    TopicClient(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
        broker = SimulatedConnection.ofClient(cluster, ClusterShape.BROKER);
        broker.onArrival = server -> servedBy = server;
    }

    void start() {
        world.after(world.random.nextLong(500 * World.MS), () -> {
            if (stopped) {
                return;
            }
            if (existing.size() > TOPICS_TO_KEEP) {
                delete(existing.remove());
            } else {
                create(served -> start());
            }
        });
    }

    void stop() {
        stopped = true;
    }

    /** The larger topics need several batches, and so a transaction. */
    void create(Consumer<Boolean> whenDone) {
        String name = "t" + partitionsAskedFor.size();
        int partitions = world.pick(List.of(1, 2, 12));
        partitionsAskedFor.put(name, partitions);
        var request = new CreateTopicsRequestData().setTimeoutMs(1000);
        request.topics()
                .add(new CreatableTopic()
                        .setName(name)
                        .setNumPartitions(partitions)
                        .setReplicationFactor((short) 1));
        broker.send(Apis.CREATE_TOPICS, version -> request, TIMEOUT_MS, outcome -> {
            if (outcome instanceof Outcome.Answered<CreateTopicsResponseData> answered
                    && answered.response().topics().find(name).errorCode() == 0) {
                existing.add(name);
                expect(name, partitions, () -> whenDone.accept(true));
            } else {
                whenDone.accept(false);
            }
        });
    }

    private void delete(String name) {
        var request = new DeleteTopicsRequestData().setTimeoutMs(1000);
        request.topics().add(new DeleteTopicState().setName(name));
        broker.send(Apis.DELETE_TOPICS, version -> request, TIMEOUT_MS, outcome -> {
            if (outcome instanceof Outcome.Answered<DeleteTopicsResponseData> answered
                    && answered.response().responses().iterator().next().errorCode() == 0) {
                Uuid id = answered.response().responses().iterator().next().topicId();
                world.require(!id.equals(Uuid.ZERO_UUID), () -> "The deletion of " + name + " names no id");
                deleted.add(Uuids.fromKafka(id));
                expect(name, 0, this::start);
            } else {
                start();
            }
        });
    }

    /** A broker that has restarted since may have caught up with a deposed leader, and is only a cache then. */
    private void expect(String name, int partitions, Runnable next) {
        world.coverage.note(Event.FORWARDED_WRITE);
        Machine machine = cluster.machine(ClusterShape.BROKER);
        SimulatedProcess acknowledger = servedBy;
        var request = new MetadataRequestData()
                .setAllowAutoTopicCreation(false)
                .setTopics(List.of(new MetadataRequestTopic().setName(name)));
        broker.send(Apis.METADATA, version -> request, TIMEOUT_MS, outcome -> {
            if (outcome instanceof Outcome.Answered<MetadataResponseData> answered
                    && machine.process() == acknowledger) {
                var topic = answered.response().topics().find(name);
                boolean createdAgain = partitions == 0 && !deleted.contains(Uuids.fromKafka(topic.topicId()));
                int shown = createdAgain ? 0 : topic.partitions().size();
                world.require(
                        shown == partitions || cluster.invariants.forks.happened(),
                        () -> "The broker acknowledged " + partitions + " partitions of " + name + ", then showed "
                                + shown);
            }
            next.run();
        });
    }

    /** Every acknowledged change is there, and no topic is there in part. */
    void verify(MetadataImage image) {
        partitionsAskedFor.forEach((name, partitions) -> {
            Topic topic = image.topics().byName(name);
            world.require(topic == null || topic.partitionCount() == partitions, () -> name + " exists in part");
            world.require(topic != null || !existing.contains(name), () -> name + " was acknowledged, and is lost");
            world.require(topic == null || !deleted.contains(topic.id()), () -> name + " was deleted, and is back");
        });
    }
}
