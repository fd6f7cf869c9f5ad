package dev.quorate.image;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.BrokerRegistrationChangeRecord.Fencing;
import dev.quorate.image.record.ClearElrRecord;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.FenceBrokerRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.image.record.RemoveAccessControlEntryRecord;
import dev.quorate.image.record.RemoveDelegationTokenRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.image.record.RemoveUserScramCredentialRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.image.record.UnfenceBrokerRecord;
import dev.quorate.image.record.UnregisterBrokerRecord;
import dev.quorate.image.record.UnregisterControllerRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Records over so few names that they keep meeting each other. Many do not fit the state, on purpose. */
final class RandomHistory {
    static final int BROKERS = 9;
    static final List<String> TOPICS = List.of("a.b", "a_b", "Aa", "BB", "orders");

    /** Around the edges of chunks and of the tree's levels. */
    private static final int[] PARTITIONS = {0, 0, 0, 1, 1, 2, 3, 4, 63, 64, 4095, 4096, 300_000};

    private static final List<String> NAMES = List.of("", "Aa", "BB", "a", "ab", "abc", "*");
    private static final List<String> FEATURES = List.of("group.version", "kraft.version", "unknown.version");

    private final Random random;

    RandomHistory(Random random) {
        this.random = random;
    }

    MetadataRecord next() {
        int broker = random.nextInt(3);
        long epoch = random.nextInt(6) == 0 ? 1 : 0;
        int topic = random.nextInt(TOPICS.size());
        return switch (random.nextInt(40)) {
            case 0, 1 -> new TopicRecord(TOPICS.get(topic), id(topic));
            case 2 -> new RemoveTopicRecord(id(topic));
            case 3 -> new ClearElrRecord(flag() ? "" : TOPICS.get(topic));
            case 4, 5 ->
                new ConfigRecord(
                        flag() ? ConfigRecord.TOPIC : ConfigRecord.BROKER,
                        TOPICS.get(topic),
                        pick(NAMES),
                        flag() ? null : pick(NAMES));
            case 6 ->
                new RegisterBrokerRecord(
                        broker,
                        epoch,
                        id(topic),
                        endpoints(),
                        features(),
                        flag() ? null : "rack",
                        flag(),
                        flag(),
                        flag(),
                        directories(random.nextInt(3)),
                        flag() ? null : directories(1));
            case 7 ->
                flag()
                        ? new UnregisterBrokerRecord(broker, epoch)
                        : new ProducerIdsRecord(broker, epoch, 1 + random.nextInt(9));
            case 8 -> flag() ? new FenceBrokerRecord(broker, epoch) : new UnfenceBrokerRecord(broker, epoch);
            case 9 ->
                new BrokerRegistrationChangeRecord(
                        broker,
                        epoch,
                        pick(List.of(Fencing.values())),
                        flag(),
                        directories(random.nextInt(2)),
                        flag() ? null : directories(random.nextInt(2)));
            case 10 ->
                flag()
                        ? new RegisterControllerRecord(broker, id(topic), flag(), endpoints(), features())
                        : new UnregisterControllerRecord(broker);
            case 11 ->
                flag()
                        ? new FeatureLevelRecord(pick(FEATURES), (short) random.nextInt(3))
                        : new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, (short)
                                pick(List.of(6, 7, 23, 33, 99)).intValue());
            case 12, 13 ->
                new ClientQuotaRecord(
                        QuotaEntity.of(flag() ? QuotaEntity.USER : QuotaEntity.IP, flag() ? null : pick(NAMES)),
                        "rate" + broker,
                        topic,
                        random.nextInt(3) == 0);
            case 14, 15 ->
                new AccessControlEntryRecord(
                        id(random.nextInt(8)),
                        new Acl(
                                (byte) 2,
                                pick(NAMES),
                                flag() ? Acl.LITERAL : Acl.PREFIXED,
                                "User:a",
                                "*",
                                (byte) 3,
                                (byte) 3));
            case 16 -> new RemoveAccessControlEntryRecord(id(random.nextInt(8)));
            case 17 -> scram();
            case 18 ->
                flag()
                        ? new RemoveDelegationTokenRecord(pick(NAMES))
                        : new DelegationTokenRecord(pick(NAMES), "User:a", "User:b", List.of("User:c"), 1, 2, topic);
            case 19 -> new NoOpRecord();
            default -> flag() ? partition(id(topic)) : change(id(topic));
        };
    }

    private MetadataRecord scram() {
        byte mechanism = flag() ? UserScramCredentialRecord.SHA_256 : UserScramCredentialRecord.SHA_512;
        return flag()
                ? new RemoveUserScramCredentialRecord(pick(NAMES), mechanism)
                : new UserScramCredentialRecord(
                        pick(NAMES),
                        mechanism,
                        new byte[] {1},
                        new byte[] {2},
                        new byte[] {(byte) random.nextInt(2)},
                        4096);
    }

    private PartitionRecord partition(UUID topic) {
        int[] replicas = brokers();
        return new PartitionRecord(
                topic,
                partitionNumber(),
                replicas,
                someOf(replicas),
                rarely(),
                rarely(),
                leaderAmong(replicas),
                recoveryState(),
                random.nextInt(3),
                random.nextInt(3),
                directoriesFor(replicas),
                rarely(),
                rarely());
    }

    private PartitionChangeRecord change(UUID topic) {
        int[] replicas = brokers();
        var change = PartitionChangeRecord.of(topic, partitionNumber());
        if (flag()) {
            change.replicas(replicas);
        }
        if (flag()) {
            change.directories(directoriesFor(replicas));
        }
        if (flag()) {
            change.isr(someOf(replicas)).leader(leaderAmong(replicas));
        }
        if (flag()) {
            change.addingReplicas(rarely()).removingReplicas(rarely()).leaderRecoveryState(recoveryState());
        }
        if (flag()) {
            change.eligibleLeaderReplicas(rarely()).lastKnownElr(rarely());
        }
        return change.build();
    }

    private int partitionNumber() {
        return PARTITIONS[random.nextInt(flag() ? 3 : PARTITIONS.length)];
    }

    private int[] brokers() {
        return random.ints(0, BROKERS)
                .distinct()
                .limit(flag() ? 3 : random.nextInt(1, BROKERS))
                .toArray();
    }

    private int[] someOf(int[] replicas) {
        return random.ints(0, replicas.length)
                .distinct()
                .limit(random.nextInt(replicas.length + 1))
                .map(i -> replicas[i])
                .toArray();
    }

    private int leaderAmong(int[] replicas) {
        return random.nextInt(4) == 0 ? random.nextInt(-1, 2) : replicas[random.nextInt(replicas.length)];
    }

    private byte recoveryState() {
        return (byte) (random.nextInt(30) == 0 ? 5 : random.nextInt(2));
    }

    private int[] rarely() {
        return random.nextInt(10) == 0 ? brokers() : new int[0];
    }

    private List<UUID> directoriesFor(int[] replicas) {
        int count = random.nextInt(10) == 0 ? random.nextInt(4) : replicas.length;
        return flag() ? directories(count) : Collections.nCopies(flag() ? 0 : count, Directories.MIGRATING);
    }

    private List<UUID> directories(int count) {
        return random.ints(count, 10, 14).mapToObj(RandomHistory::id).toList();
    }

    private List<Endpoint> endpoints() {
        return List.of(new Endpoint("PLAINTEXT", "host", 9092 + random.nextInt(2), (short) 0));
    }

    private List<FeatureRange> features() {
        return List.of(new FeatureRange(pick(FEATURES), (short) 0, (short) 1));
    }

    private static UUID id(int number) {
        return new UUID(7, number);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean flag() {
        return random.nextBoolean();
    }
}
