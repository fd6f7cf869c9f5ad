package dev.quorate.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.broker.EarlyFencing;
import dev.quorate.controller.decision.ControllerTask;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.Topic;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.storage.Uuids;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData.ReassignablePartition;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData.ReassignableTopic;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData.BrokerState;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The decisions about brokers, partitions and topics on an image of their own, with a clock that tests move. */
public final class ClusterFixture {
    public static final String CLUSTER_ID = "fixture";
    public static final int SESSION_MS = 9000;

    private final MountedOperations controller;
    private @Nullable EarlyFencing earlyFencing;

    public ClusterFixture() {
        this(MetadataVersion.LATEST, Map.of());
    }

    public ClusterFixture(MetadataVersion version, Map<String, String> settings) {
        controller = new MountedOperations(
                CLUSTER_ID,
                settings,
                (operations, context) -> earlyFencing = ClusterOperations.mount(operations, context));
        controller.append(List.of(new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, version.level())));
        controller.takeOver();
    }

    public MountedOperations controller() {
        return controller;
    }

    public ClusterFixture withElr() {
        controller.append(List.of(new FeatureLevelRecord(Feature.ELIGIBLE_LEADER_REPLICAS.featureName(), (short) 1)));
        return this;
    }

    /** Registers these brokers, each with two directories, and unfences them. */
    public ClusterFixture withBrokers(int... ids) {
        for (int id : ids) {
            start(registration(id));
        }
        return this;
    }

    public ClusterFixture withTopic(String name, Integer... replicas) {
        assertThat(create(assigned(name, List.of(List.of(replicas))))).isEqualTo(Errors.NONE);
        return this;
    }

    public ClusterFixture withConfig(String topic, String key, String value) {
        controller.append(List.of(new ConfigRecord(ConfigResource.Type.TOPIC.id(), topic, key, value)));
        return this;
    }

    public static Uuid directory(int broker, int number) {
        return new Uuid(1000 + broker, number);
    }

    /** From a new incarnation that claims no clean stop. */
    public BrokerRegistrationRequestData registration(int id) {
        var request = new BrokerRegistrationRequestData()
                .setBrokerId(id)
                .setClusterId(CLUSTER_ID)
                .setIncarnationId(new Uuid(id, controller.nextOffset()))
                .setRack(null)
                .setLogDirs(List.of(directory(id, 0), directory(id, 1)));
        for (FeatureRange range : Feature.supportedRanges()) {
            request.features().add(feature(range));
        }
        return request;
    }

    public static BrokerRegistrationRequestData.Feature feature(FeatureRange range) {
        return new BrokerRegistrationRequestData.Feature()
                .setName(range.name())
                .setMinSupportedVersion(range.min())
                .setMaxSupportedVersion(range.max());
    }

    public Errors register(BrokerRegistrationRequestData request) {
        return Errors.forCode(controller.call(Apis.BROKER_REGISTRATION, request).errorCode());
    }

    public void start(BrokerRegistrationRequestData request) {
        assertThat(register(request)).isEqualTo(Errors.NONE);
        assertThat(send(beat(request.brokerId())).isFenced()).isFalse();
    }

    /** From a broker that has read the whole log. */
    public BrokerHeartbeatRequestData beat(int id) {
        return new BrokerHeartbeatRequestData()
                .setBrokerId(id)
                .setBrokerEpoch(broker(id).brokerEpoch())
                .setCurrentMetadataOffset(controller.nextOffset() - 1);
    }

    public BrokerHeartbeatResponseData send(BrokerHeartbeatRequestData beat) {
        return controller.call(Apis.BROKER_HEARTBEAT, beat);
    }

    public void fence(int... ids) {
        for (int id : ids) {
            send(beat(id).setWantFence(true));
        }
    }

    /** The detector's verdict on these brokers as they stand now, to be carried out at any time. */
    public ControllerTask verdict(FenceCause cause, int... ids) {
        EarlyFencing fencing = Objects.requireNonNull(earlyFencing);
        List<EarlyFencing.Death> deaths = Arrays.stream(ids)
                .mapToObj(this::broker)
                .map(broker -> new EarlyFencing.Death(
                        broker.brokerId(),
                        broker.brokerEpoch(),
                        cause,
                        fencing.contactWith(broker.brokerId(), broker.brokerEpoch())
                                .lastHeardMs()))
                .toList();
        return head -> fencing.fence(head, deaths);
    }

    public void fenceEarly(int... ids) {
        controller.once(verdict(FenceCause.PROCESS_DIED, ids));
    }

    /** Lets time pass in which only these brokers send heartbeats. */
    public void runFor(long ms, int... live) {
        for (long leftMs = ms; leftMs > 0; leftMs -= 1000) {
            controller.runFor(Math.min(1000, leftMs));
            for (int id : live) {
                send(beat(id));
            }
        }
    }

    public void unfence(int id) {
        send(beat(id));
    }

    /** Lets more than a session pass, in which only these brokers send heartbeats. */
    public void silenceAllBut(int... live) {
        for (int elapsedMs = 0; elapsedMs <= SESSION_MS; elapsedMs += 1000) {
            controller.runFor(1000);
            for (int id : live) {
                send(beat(id).setWantFence(broker(id).fenced()));
            }
        }
    }

    public static CreatableTopic placed(String name, int partitions, int replicationFactor) {
        return new CreatableTopic().setName(name).setNumPartitions(partitions).setReplicationFactor((short)
                replicationFactor);
    }

    public static CreatableTopic assigned(String name, List<List<Integer>> assignment) {
        CreatableTopic topic = placed(name, -1, -1);
        for (int index = 0; index < assignment.size(); index++) {
            topic.assignments()
                    .add(new CreatableReplicaAssignment()
                            .setPartitionIndex(index)
                            .setBrokerIds(assignment.get(index)));
        }
        return topic;
    }

    public static CreateTopicsRequestData creation(CreatableTopic... topics) {
        var request = new CreateTopicsRequestData();
        request.topics().addAll(List.of(topics));
        return request;
    }

    public Errors create(CreatableTopic topic) {
        return Errors.forCode(controller
                .call(Apis.CREATE_TOPICS, creation(topic))
                .topics()
                .iterator()
                .next()
                .errorCode());
    }

    /** What the leader of the topic's first partition would send. */
    public AlterPartitionRequestData isrUpdate(String topic, int... isr) {
        PartitionRecord partition = partition(topic);
        var update = new AlterPartitionRequestData.PartitionData()
                .setLeaderEpoch(partition.leaderEpoch())
                .setPartitionEpoch(partition.partitionEpoch());
        for (int member : isr) {
            update.newIsrWithEpochs()
                    .add(new BrokerState()
                            .setBrokerId(member)
                            .setBrokerEpoch(broker(member).brokerEpoch()));
        }
        var updates = new AlterPartitionRequestData.TopicData().setTopicId(Uuids.toKafka(partition.topicId()));
        updates.partitions().add(update);
        return new AlterPartitionRequestData()
                .setBrokerId(partition.leader())
                .setBrokerEpoch(broker(partition.leader()).brokerEpoch())
                .setTopics(List.of(updates));
    }

    public Errors alterIsr(String topic, int... isr) {
        return send(isrUpdate(topic, isr));
    }

    public Errors send(AlterPartitionRequestData request) {
        AlterPartitionResponseData reply = controller.call(Apis.ALTER_PARTITION, request);
        return Errors.forCode(
                reply.errorCode() != 0
                        ? reply.errorCode()
                        : reply.topics().get(0).partitions().get(0).errorCode());
    }

    /** A null target cancels. */
    public static AlterPartitionReassignmentsRequestData move(String topic, @Nullable List<Integer> target) {
        return new AlterPartitionReassignmentsRequestData()
                .setTopics(List.of(new ReassignableTopic()
                        .setName(topic)
                        .setPartitions(List.of(new ReassignablePartition().setReplicas(target)))));
    }

    public Errors send(AlterPartitionReassignmentsRequestData request) {
        var reply = controller.call(Apis.ALTER_PARTITION_REASSIGNMENTS, request);
        return Errors.forCode(reply.responses().get(0).partitions().get(0).errorCode());
    }

    public MetadataImage image() {
        return controller.image();
    }

    public RegisterBrokerRecord broker(int id) {
        return Objects.requireNonNull(image().brokers().get(id));
    }

    public Topic topic(String name) {
        return Objects.requireNonNull(image().topics().byName(name));
    }

    /** The topic's first partition. */
    public PartitionRecord partition(String topic) {
        return topic(topic).partition(0);
    }
}
