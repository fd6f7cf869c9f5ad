package dev.quorate.controller.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.controller.MountedOperations;
import dev.quorate.image.PartitionScan;
import dev.quorate.image.Topic;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Work on more partitions than one step takes, and what may come between its steps. */
class PartitionSweepTest {
    private static final int TOPICS = 30;
    private static final int PARTITIONS_EACH = 400;

    private final ClusterFixture cluster = new ClusterFixture().withElr().withBrokers(1, 2, 3);
    private final MountedOperations controller = cluster.controller();

    private enum Event {
        SILENCE,
        FENCE,
        SHUT_DOWN,
        UNREGISTER,
        RESTART,
        LOSE_DIRECTORY
    }

    @BeforeEach
    void createTopics() {
        List<UUID> directories = Stream.of(1, 2, 3)
                .map(broker -> Uuids.fromKafka(ClusterFixture.directory(broker, 0)))
                .toList();
        for (int topic = 0; topic < TOPICS; topic++) {
            UUID id = new UUID(7, topic);
            List<MetadataRecord> records = new ArrayList<>(List.of(new TopicRecord("t" + topic, id)));
            for (int index = 0; index < PARTITIONS_EACH; index++) {
                records.add(PartitionRecord.created(id, index, new int[] {1, 2, 3}, new int[] {1, 2, 3}, directories));
            }
            controller.append(records);
        }
    }

    @AfterEach
    void stepsWereBounded() {
        assertThat(controller.largestStep()).isLessThan(PartitionScan.VISITS_PER_STEP + 70);
    }

    @ParameterizedTest
    @EnumSource
    void aBrokerLeavesEveryPartition(Event event) {
        switch (event) {
            case SILENCE -> cluster.silenceAllBut(2, 3);
            case FENCE -> cluster.fence(1);
            case SHUT_DOWN -> cluster.send(cluster.beat(1).setWantShutDown(true));
            case UNREGISTER ->
                controller.call(Apis.UNREGISTER_BROKER, new UnregisterBrokerRequestData().setBrokerId(1));
            case RESTART -> {
                cluster.register(cluster.registration(1)
                        .setPreviousBrokerEpoch(cluster.broker(1).brokerEpoch()));
                assertThat(cluster.broker(1).brokerEpoch()).isEqualTo(controller.nextOffset() - 1);
            }
            case LOSE_DIRECTORY ->
                cluster.send(cluster.beat(1).setOfflineLogDirs(List.of(ClusterFixture.directory(1, 0))));
        }

        assertThat(isrsWith(1)).isZero();
        assertThat(cluster.image().topics().load(2).leaders()).isEqualTo(TOPICS * PARTITIONS_EACH);
    }

    @Test
    void nothingPutsABrokerBackBetweenTheSteps() {
        var step = controller.begin(Apis.BROKER_HEARTBEAT, cluster.beat(1).setWantFence(true));
        String passed = cluster.image().topics().all().iterator().next().name();

        for (int round = 0; step.rest() != null; round++, step = controller.resume(step)) {
            assertThat(cluster.broker(1).fenced()).isFalse();
            assertThat(cluster.alterIsr(passed, 2, 3, 1)).isEqualTo(Errors.INELIGIBLE_REPLICA);
            assertThat(cluster.alterIsr(passed, 2)).isEqualTo(Errors.NONE);
            assertThat(cluster.create(ClusterFixture.placed("new" + round, 6, 3)))
                    .isEqualTo(Errors.NONE);
            assertThat(cluster.send(cluster.beat(1).setWantShutDown(true)).shouldShutDown())
                    .isFalse();
        }

        assertThat(step.reply().isFenced()).isTrue();
        assertThat(cluster.broker(1).fenced()).isTrue();
        assertThat(isrsWith(1)).isZero();
    }

    @Test
    void brokersThatDiedTogetherInheritNothingAtAnyStep() {
        var step = controller.begin(cluster.verdict(FenceCause.PROCESS_DIED, 1, 2));
        assertThat(step.rest()).isNotNull();
        for (; step.rest() != null; step = controller.resume(step)) {
            assertThat(cluster.image().topics().load(2).leaders()).isZero();
            assertThat(controller
                            .begin(cluster.verdict(FenceCause.UNREACHABLE, 2))
                            .records())
                    .isEmpty();
        }
        assertThat(isrsWith(1) + isrsWith(2)).isZero();
        assertThat(cluster.image().topics().load(3).leaders()).isEqualTo(TOPICS * PARTITIONS_EACH);
        assertThat(cluster.broker(1).fenced() && cluster.broker(2).fenced()).isTrue();
        assertThat(controller.meters().fencings()).isEqualTo(Map.of(FenceCause.PROCESS_DIED, 2L));
    }

    @Test
    void leadersGoBackOneBoundedStepAPeriod() {
        for (Topic topic : cluster.image().topics().all()) {
            controller.append(IntStream.range(0, PARTITIONS_EACH)
                    .mapToObj(index -> PartitionChangeRecord.of(topic.id(), index)
                            .leader(2)
                            .build())
                    .toList());
        }
        int periodsWithMoves = 0;
        for (int period = 0; period < 32; period++) {
            int before = cluster.image().topics().load(1).leaders();
            cluster.runFor(LeaderHandBack.PERIOD_MS, 1, 2, 3);
            int moved = cluster.image().topics().load(1).leaders() - before;
            assertThat(moved).isLessThan(PartitionScan.VISITS_PER_STEP + 70);
            periodsWithMoves += moved > 0 ? 1 : 0;
        }
        assertThat(periodsWithMoves).isGreaterThan(2);
        assertThat(cluster.image().topics().imbalancedCount()).isZero();
    }

    @Test
    void aNewIncarnationWaitsUntilTheOldOneIsOut() {
        var fencing = controller.begin(Apis.BROKER_HEARTBEAT, cluster.beat(1).setWantFence(true));
        long oldEpoch = cluster.broker(1).brokerEpoch();
        var registering = controller.begin(
                Apis.BROKER_REGISTRATION, cluster.registration(1).setPreviousBrokerEpoch(oldEpoch));

        while (fencing.rest() != null) {
            registering = controller.resume(registering);
            assertThat(registering.records()).isEmpty();
            fencing = controller.resume(fencing);
        }
        while (registering.rest() != null) {
            registering = controller.resume(registering);
        }

        assertThat(cluster.broker(1).brokerEpoch())
                .isEqualTo(registering.reply().brokerEpoch())
                .isGreaterThan(oldEpoch);
    }

    @Test
    void aNewLeaderFinishesFencingAndUnfencing() {
        controller
                .begin(Apis.BROKER_HEARTBEAT, cluster.beat(1).setWantFence(true))
                .rest()
                .abandon();
        controller.takeOver();
        assertThat(isrsWith(1)).isPositive();
        cluster.silenceAllBut(2, 3);
        assertThat(isrsWith(1)).isZero();

        cluster.fence(2, 3);
        controller.begin(Apis.BROKER_HEARTBEAT, cluster.beat(3)).rest().abandon();
        assertThat(cluster.image().topics().leaderlessCount()).isPositive();
        controller.takeOver();
        assertThat(cluster.image().topics().leaderlessCount()).isZero();
    }

    @Test
    void losingEveryBrokerHardlyGrowsTheImage() {
        long before = cluster.image().heapBytes();

        cluster.fence(1, 2, 3);

        assertThat(cluster.partition("t0").eligibleLeaderReplicas()).containsExactly(3);
        assertThat(cluster.image().heapBytes()).isLessThan(before + before / 100);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anElectionAnswersForEveryPartition(boolean named) {
        var request = new ElectLeadersRequestData();
        for (Topic topic : cluster.image().topics().all()) {
            List<Integer> all = IntStream.range(0, PARTITIONS_EACH).boxed().toList();
            controller.append(all.stream()
                    .map(index -> PartitionChangeRecord.of(topic.id(), index)
                            .leader(2)
                            .build())
                    .toList());
            request.topicPartitions()
                    .add(new ElectLeadersRequestData.TopicPartitions()
                            .setTopic(topic.name())
                            .setPartitions(all));
        }

        var reply = controller.call(Apis.ELECT_LEADERS, named ? request : request.setTopicPartitions(null));

        assertThat(cluster.image().topics().imbalancedCount()).isZero();
        assertThat(reply.replicaElectionResults())
                .hasSize(TOPICS)
                .allSatisfy(topic -> assertThat(topic.partitionResult())
                        .hasSize(PARTITIONS_EACH)
                        .allMatch(result -> result.errorCode() == 0));
    }

    private long isrsWith(int broker) {
        long[] count = {0};
        cluster.image()
                .topics()
                .forEachOnBroker(broker, (topic, index) -> count[0] += topic.isrContains(index, broker) ? 1 : 0);
        return count[0];
    }
}
