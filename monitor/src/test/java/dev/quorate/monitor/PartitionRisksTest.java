package dev.quorate.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.RiskyElection;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.role.Committed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PartitionRisksTest {
    private static final UUID TOPIC = new UUID(1, 1);
    private static final int PARTITIONS = ElectionLog.MOST_NAMED + 1;

    private final List<String> lines = new ArrayList<>();
    private final ElectionLog unclean = new ElectionLog(RiskyElection.UNCLEAN, Runnable::run, lines::add);
    private final ElectionLog eligible =
            new ElectionLog(RiskyElection.FROM_ELIGIBLE_REPLICAS, Runnable::run, lines::add);
    private MetadataImage image = MetadataImage.EMPTY;

    @BeforeEach
    void createTopic() {
        List<MetadataRecord> records = new ArrayList<>(List.of(new TopicRecord("t", TOPIC)));
        int[] replicas = {1, 2, 3};
        for (int partition = 0; partition < PARTITIONS; partition++) {
            records.add(PartitionRecord.created(TOPIC, partition, replicas, replicas, List.of()));
        }
        commit(true, records);
    }

    @Test
    void eachKindOfElectionIsCountedAndNamed() {
        commit(
                change(0).isr(new int[] {1}).build(),
                change(1)
                        .isr(new int[] {1})
                        .eligibleLeaderReplicas(new int[] {2})
                        .build(),
                change(2).isr(new int[] {2, 3}).leader(2).build(),
                change(3).isr(new int[] {4}).replicas(new int[] {4}).leader(4).build());
        assertThat(lines).isEmpty();

        commit(uncleanly(0, 3), change(1).isr(new int[] {2}).leader(2).build());
        commit(uncleanly(0, 2));

        assertThat(unclean.count()).isEqualTo(2);
        assertThat(eligible.count()).isEqualTo(1);
        assertThat(lines)
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("Unclean")
                                .endsWith("t-0 (leader 3; the ISR was [1], the ELR [])."),
                        line -> assertThat(line)
                                .contains("eligible")
                                .endsWith("t-1 (leader 2; the ISR was [1], the ELR [2])."),
                        line -> assertThat(line)
                                .startsWith("Unclean")
                                .endsWith("t-0 (leader 2; the ISR was [3], the ELR [])."));
    }

    @Test
    void manyElectionsMakeOneLineAndThoseOfAnEarlierRunNone() {
        commit(
                true,
                IntStream.range(0, PARTITIONS).mapToObj(p -> uncleanly(p, 7)).toList());
        commit(
                false,
                IntStream.range(0, PARTITIONS).mapToObj(p -> uncleanly(p, 8)).toList());

        assertThat(unclean.count()).isEqualTo(PARTITIONS);
        assertThat(lines)
                .singleElement()
                .asString()
                .contains("in 101 partitions", "t-99 ", "'quorate history' lists them all")
                .doesNotContain("t-100 ");
    }

    @Test
    void theMinimumIsrIsTheTopicsAndNoMoreThanItsReplicas() {
        var configs = new EffectiveConfigs(NodeSettings.of(Map.of(
                "process.roles", "controller",
                "node.id", "1",
                "listeners", "CONTROLLER://127.0.0.1:1",
                "controller.listener.names", "CONTROLLER",
                "controller.quorum.voters", "1@127.0.0.1:1",
                "log.dirs", "unused")));
        commit(
                change(0).isr(new int[] {1}).build(),
                change(1).isr(new int[] {1, 2}).build(),
                change(2)
                        .replicas(new int[] {1, 2, 3, 4})
                        .addingReplicas(new int[] {4})
                        .build());
        assertThat(image.topics().underReplicatedCount()).isEqualTo(2);
        assertThat(BelowMinimumIsr.countIn(image, configs)).isZero();

        commit(new ConfigRecord(ConfigRecord.BROKER, ConfigRecord.CLUSTER_DEFAULT, "min.insync.replicas", "2"));
        assertThat(BelowMinimumIsr.countIn(image, configs)).isEqualTo(1);

        commit(new ConfigRecord(ConfigRecord.TOPIC, "t", "min.insync.replicas", "5"));
        assertThat(BelowMinimumIsr.countIn(image, configs)).isEqualTo(2);
    }

    private static PartitionChangeRecord.Builder change(int partition) {
        return PartitionChangeRecord.of(TOPIC, partition);
    }

    private static MetadataRecord uncleanly(int partition, int leader) {
        return change(partition)
                .isr(new int[] {leader})
                .leader(leader)
                .leaderRecoveryState(PartitionRecord.RECOVERING)
                .build();
    }

    private void commit(MetadataRecord... records) {
        commit(false, List.of(records));
    }

    private void commit(boolean skippedHistory, List<MetadataRecord> records) {
        image = image.apply(records);
        var committed = new Committed(image, 10, 1, 0, 0);
        unclean.onCommitted(committed, skippedHistory);
        eligible.onCommitted(committed, skippedHistory);
    }
}
