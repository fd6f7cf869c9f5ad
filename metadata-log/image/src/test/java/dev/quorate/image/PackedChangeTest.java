package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.TopicRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** A change of the ISR or the leader is applied to the packed row, and must come out as if the row were unpacked. */
class PackedChangeTest {
    private static final UUID TOPIC = new UUID(1, 1);
    private static final int BROKERS = 9;
    private static final int[] PARTITIONS = {0, 1, 63, 64, 4096, 300_000};

    @Test
    void givesWhatMergingGivesAndLeavesOlderImagesAlone() {
        for (int seed = 0; seed < 50; seed++) {
            var random = new Random(seed);
            MetadataImage packed = MetadataImage.EMPTY.apply(creation(random));
            MetadataImage merged = packed;
            for (int round = 0; round < 10; round++) {
                List<MetadataRecord> plain = new ArrayList<>();
                List<MetadataRecord> forcingMerge = new ArrayList<>();
                for (int i = 0; i < 4; i++) {
                    PartitionChangeRecord.Builder change = change(random);
                    plain.add(change.build());
                    forcingMerge.add(change.addingReplicas(Ints.NONE).build());
                }
                MetadataImage older = packed;
                List<Object> olderFacts = facts(older);
                packed = packed.apply(plain);
                merged = merged.apply(forcingMerge);
                assertThat(facts(packed)).as("seed %d", seed).isEqualTo(facts(merged));
                assertThat(facts(older)).as("seed %d", seed).isEqualTo(olderFacts);
            }
        }
    }

    private static List<MetadataRecord> creation(Random random) {
        List<MetadataRecord> records = new ArrayList<>(List.of(new TopicRecord("orders", TOPIC)));
        for (int partition : PARTITIONS) {
            int[] replicas = brokers(random, random.nextInt(5, BROKERS));
            records.add(PartitionRecord.created(TOPIC, partition, replicas, replicas, List.of()));
        }
        return records;
    }

    private static PartitionChangeRecord.Builder change(Random random) {
        var change = PartitionChangeRecord.of(TOPIC, PARTITIONS[random.nextInt(PARTITIONS.length)]);
        if (random.nextBoolean()) {
            change.isr(brokers(random, random.nextInt(random.nextBoolean() ? 3 : BROKERS)));
        }
        if (random.nextInt(8) == 0) {
            change.eligibleLeaderReplicas(brokers(random, random.nextInt(2)));
        }
        if (random.nextInt(8) == 0) {
            change.leaderRecoveryState((byte) random.nextInt(2));
        }
        return change.leader(random.nextInt(PartitionChangeRecord.LEADER_UNCHANGED, BROKERS));
    }

    private static int[] brokers(Random random, int count) {
        return random.ints(0, BROKERS).distinct().limit(count).toArray();
    }

    private static List<Object> facts(MetadataImage image) {
        Topics topics = image.topics();
        List<Object> facts = new ArrayList<>(List.of(
                image.heapBytes(),
                topics.leaderlessCount(),
                topics.imbalancedCount(),
                topics.underReplicatedCount(),
                topics.elections(RiskyElection.UNCLEAN),
                topics.elections(RiskyElection.FROM_ELIGIBLE_REPLICAS)));
        for (int broker = 0; broker < BROKERS; broker++) {
            facts.add(topics.load(broker));
        }
        topics.forEachRecord(facts::add);
        return facts;
    }
}
