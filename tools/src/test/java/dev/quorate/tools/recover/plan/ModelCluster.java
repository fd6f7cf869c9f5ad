package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.Topic;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.replica.recovery.BrokerHoldBack;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VoterSet;
import dev.quorate.tools.recover.plan.ModelBroker.PartitionId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** A small cluster with messages, whose controller is a sketch and whose gate for old logs is the real one. */
final class ModelCluster {
    /** An acknowledged message. */
    record Message(long number, String topic, PartitionId key) {}

    private static final String SHORT = "1";
    private static final List<String> RETENTIONS = Arrays.asList(SHORT, "-1", "86400000", null);
    private static final int[] NONE = {};

    final List<ModelBroker> brokers =
            IntStream.rangeClosed(101, 104).mapToObj(ModelBroker::new).toList();
    /** Those that no request has deleted and no plan has named. */
    final Set<Message> owed = new HashSet<>();

    Committed state = new Committed(MetadataImage.EMPTY, 1, 5, 0, 0);
    private final Random random;
    private BrokerHoldBack holdBack = new BrokerHoldBack((peer, problem) -> {});
    private long logStart;
    private long nowMs;
    private long nextNumber;

    ModelCluster(Random random) {
        this.random = random;
        write(new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, MetadataVersion.LATEST.level()));
        brokers.forEach(this::start);
        settle();
    }

    /** One random event of a cluster's life. */
    void live() {
        ModelBroker broker = pick(brokers);
        List<Topic> topics = topics();
        int event = random.nextInt(20);
        if (event < 2) {
            broker.running = false;
        } else if (event < 5) {
            start(broker);
        } else if (event < 6) {
            state = new Committed(state.image(), state.endOffset() + 1, state.epoch() + 1, 0, 0);
        } else if (event < 9 || topics.isEmpty()) {
            create("t" + random.nextInt(5));
        } else {
            change(pick(topics), event);
        }
        settle();
        owed.removeIf(message -> event >= 9 && event < 13 && isGoneOrExpiring(message, topics));
        produce();
    }

    private void change(Topic topic, int event) {
        switch (event) {
            case 9 -> write(new RemoveTopicRecord(topic.id()));
            case 10, 11 -> write(new ConfigRecord(ConfigRecord.TOPIC, topic.name(), "retention.ms", pick(RETENTIONS)));
            case 12 -> write(new ConfigRecord(ConfigRecord.BROKER, "", "log.retention.ms", pick(RETENTIONS)));
            case 13 -> addPartition(topic.id(), topic.partitionCount());
            case 14, 15 -> move(topic.partition(random.nextInt(topic.partitionCount())));
            default -> write(new NoOpRecord());
        }
    }

    private boolean isGoneOrExpiring(Message message, List<Topic> before) {
        UUID id = message.key().topicId();
        Topic topic = state.image().topics().byId(id);
        return topic == null ? before.stream().anyMatch(each -> each.id().equals(id)) : expires(topic);
    }

    private void create(String name) {
        if (state.image().topics().byName(name) == null && someActiveBrokers().length > 0) {
            var id = new UUID(7, ++nextNumber);
            write(new TopicRecord(name, id));
            addPartition(id, 0);
        }
    }

    private void addPartition(UUID topicId, int index) {
        int[] replicas = someActiveBrokers();
        if (replicas.length > 0) {
            write(PartitionRecord.created(topicId, index, replicas, replicas, List.of()));
        }
    }

    private void move(PartitionRecord partition) {
        int[] replicas = someActiveBrokers();
        if (partition.leader() != PartitionRecord.NO_LEADER) {
            replicate(partition, replicas);
            update(partition, replicas, replicas, replicas[0]);
        }
    }

    private int[] someActiveBrokers() {
        List<ModelBroker> active = new ArrayList<>(brokers);
        active.removeIf(broker -> !isActive(broker.id));
        Collections.shuffle(active, random);
        return active.stream()
                .limit(1 + random.nextInt(3))
                .mapToInt(broker -> broker.id)
                .toArray();
    }

    private void produce() {
        for (Topic topic : topics()) {
            topic.forEachPartition(partition -> {
                if (partition.leader() != PartitionRecord.NO_LEADER && !expires(topic) && random.nextBoolean()) {
                    var message = new Message(++nextNumber, topic.name(), keyOf(partition));
                    Arrays.stream(partition.isr())
                            .forEach(id -> broker(id).log(message.key()).add(message.number()));
                    owed.add(message);
                }
            });
        }
    }

    /** The quorum dies while its last records have reached only some of the brokers. */
    void loseQuorum() {
        for (ModelBroker broker : brokers) {
            if (random.nextInt(3) == 0) {
                state = new Committed(state.image(), state.endOffset() + 1, state.epoch(), 0, 0);
            }
            if (broker.running && broker.joined) {
                broker.metadata = state;
            }
            broker.joined = false;
        }
    }

    /** Starts a quorum on the seed. Each broker runs on, restarts or is down. */
    void found(Committed seed) {
        state = new Committed(seed.image(), seed.endOffset() + 1, seed.epoch() + 1, 0, 0);
        logStart = seed.endOffset();
        holdBack = new BrokerHoldBack((peer, problem) -> {});
        for (ModelBroker broker : brokers) {
            switch (random.nextInt(4)) {
                case 0 -> broker.running = false;
                case 1 -> start(broker);
                default -> broker.running &= !broker.starting;
            }
        }
    }

    void start(ModelBroker broker) {
        broker.running = true;
        broker.starting = true;
        broker.joined = false;
    }

    /** Lets the brokers fetch until nothing changes. */
    void settle() {
        for (int round = 0; round < 3; round++) {
            nowMs += 6_000;
            brokers.stream()
                    .filter(broker -> broker.running && !broker.joined && isAdmitted(broker))
                    .forEach(broker -> broker.apply(state));
        }
        for (RegisterBrokerRecord known : state.image().brokers().all()) {
            ModelBroker broker = broker(known.brokerId());
            if (known.fenced() == (broker.running && broker.joined)) {
                write(
                        known.fenced()
                                ? BrokerRegistrationChangeRecord.unfence(broker.id, known.brokerEpoch())
                                : BrokerRegistrationChangeRecord.fence(broker.id, known.brokerEpoch()));
            }
        }
        topics().forEach(topic -> topic.forEachPartition(partition -> elect(topic, partition)));
        brokers.stream().filter(broker -> broker.running && broker.joined).forEach(broker -> broker.apply(state));
    }

    private boolean isAdmitted(ModelBroker broker) {
        var position = new LogPosition(broker.metadata.endOffset(), broker.metadata.epoch());
        var fetch = new RaftRequest.Fetch(position.epoch(), ReplicaKey.of(broker.id), position, -1, 0, 1);
        var quorum = new BrokerHoldBack.Quorum(
                logStart, new Membership(0, VoterSet.EMPTY), new Leadership(state.epoch(), 1, null));
        RaftResponse refusal = holdBack.screen(fetch, true, quorum, state, nowMs);
        if (broker.starting && (refusal == null || refusal.leadership().hasLeader())) {
            register(broker);
        }
        // Raft itself refuses a fetcher that is in a later epoch than the leader.
        return refusal == null && position.epoch() <= state.epoch();
    }

    private void register(ModelBroker broker) {
        write(new RegisterBrokerRecord(
                broker.id,
                state.endOffset(),
                new UUID(8, ++nextNumber),
                List.of(),
                List.of(),
                null,
                true,
                false,
                false,
                List.of(),
                null));
    }

    private void elect(Topic topic, PartitionRecord partition) {
        int leader = IntStream.concat(IntStream.of(partition.leader()), Arrays.stream(partition.isr()))
                .filter(this::isActive)
                .findFirst()
                .orElse(PartitionRecord.NO_LEADER);
        if (leader == PartitionRecord.NO_LEADER) {
            update(partition, partition.replicas(), partition.isr(), leader);
            return;
        }
        if (expires(topic)) {
            broker(leader).log(keyOf(partition)).clear();
        }
        int[] isr = Arrays.stream(partition.replicas()).filter(this::isActive).toArray();
        update(partition, partition.replicas(), isr, leader);
        replicate(state.image().topics().byId(topic.id()).partition(partition.partitionId()), isr);
    }

    /** Followers drop whatever their leader lacks. */
    private void replicate(PartitionRecord partition, int[] followers) {
        List<Long> log = List.copyOf(broker(partition.leader()).log(keyOf(partition)));
        Arrays.stream(followers).forEach(id -> broker(id).logs.put(keyOf(partition), new ArrayList<>(log)));
    }

    private void update(PartitionRecord old, int[] replicas, int[] isr, int leader) {
        if (leader != old.leader() || !Arrays.equals(isr, old.isr()) || !Arrays.equals(replicas, old.replicas())) {
            write(new PartitionRecord(
                    old.topicId(),
                    old.partitionId(),
                    replicas,
                    isr,
                    NONE,
                    NONE,
                    leader,
                    PartitionRecord.RECOVERED,
                    old.leaderEpoch() + 1,
                    old.partitionEpoch() + 1,
                    List.of(),
                    NONE,
                    NONE));
        }
    }

    /** The messages on every broker's disk, served or set aside. */
    Set<Long> stored() {
        Set<Long> stored = new HashSet<>();
        for (ModelBroker broker : brokers) {
            broker.logs.values().forEach(stored::addAll);
            stored.addAll(broker.setAside);
        }
        return stored;
    }

    /** The messages that consumers get, or will once the in-sync replicas are back. */
    Set<Long> readable() {
        Map<PartitionId, Set<Long>> common = new HashMap<>();
        for (Topic topic : topics()) {
            topic.forEachPartition(partition -> {
                for (int id : partition.isr()) {
                    List<Long> log = broker(id).logs.getOrDefault(keyOf(partition), List.of());
                    common.computeIfAbsent(keyOf(partition), key -> new HashSet<>(log))
                            .retainAll(log);
                }
            });
        }
        Set<Long> readable = new HashSet<>();
        common.values().forEach(readable::addAll);
        return readable;
    }

    private boolean expires(Topic topic) {
        String own = state.image().configs().get(ConfigRecord.TOPIC, topic.name(), "retention.ms");
        return SHORT.equals(
                own != null ? own : state.image().configs().get(ConfigRecord.BROKER, "", "log.retention.ms"));
    }

    private void write(MetadataRecord record) {
        state = new Committed(state.image().apply(record), state.endOffset() + 1, state.epoch(), 0, 0);
    }

    List<Topic> topics() {
        return state.image().topics().all().stream()
                .sorted(Comparator.comparing(Topic::name))
                .toList();
    }

    private boolean isActive(int id) {
        return state.image().brokers().isActive(id);
    }

    private ModelBroker broker(int id) {
        return brokers.get(id - brokers.get(0).id);
    }

    private static PartitionId keyOf(PartitionRecord partition) {
        return new PartitionId(partition.topicId(), partition.partitionId());
    }

    <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
