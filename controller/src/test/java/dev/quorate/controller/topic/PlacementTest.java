package dev.quorate.controller.topic;

import static dev.quorate.controller.ClusterFixture.directory;
import static dev.quorate.controller.ClusterFixture.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.BrokerLoad;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class PlacementTest {
    @Test
    void tenThousandSmallTopicsLeaveEveryBrokerWithinOnePercentOfItsShare() {
        ClusterFixture cluster = inThreeRacks(12);
        for (int i = 0; i < 10_000; i++) {
            cluster.create(placed("t" + i, 1, 3));
        }

        for (int broker = 0; broker < 12; broker++) {
            BrokerLoad load = cluster.image().topics().load(broker);
            assertThat((double) load.replicas()).isCloseTo(30_000.0 / 12, withinPercentage(1));
            assertThat((double) load.leaders()).isCloseTo(10_000.0 / 12, withinPercentage(1));
        }
    }

    @Test
    void placingIsRefusedBeforeItsReplicasTimesTheBrokersTakeLong() {
        ClusterFixture cluster = inThreeRacks(100);

        assertThat(cluster.create(placed("wide", 9000, 100))).isEqualTo(Errors.POLICY_VIOLATION);
        assertThat(cluster.create(placed("usual", 9000, 3))).isEqualTo(Errors.NONE);
    }

    @Test
    void aLargeTopicSpreadsEvenlyThoughOneBrokerIsNewAndEmpty() {
        ClusterFixture cluster = new ClusterFixture().withBrokers(0, 1, 2);
        cluster.create(placed("old", 300, 2));
        cluster.withBrokers(3);

        cluster.create(placed("new", 40, 2));
        assertThat(cluster.image().topics().load(3).leaders()).isEqualTo(10);
        assertThat(cluster.image().topics().load(3).replicas()).isEqualTo(20);

        cluster.create(placed("small", 1, 1));
        assertThat(cluster.partition("small").leader()).isEqualTo(3);
    }

    @Test
    void aFailedBrokersPartitionsGoToManyOthers() {
        ClusterFixture cluster = inThreeRacks(12);
        cluster.create(placed("t", 1200, 3));

        cluster.fence(0);

        assertThat(IntStream.range(1, 12)
                        .map(broker -> cluster.image().topics().load(broker).leaders())
                        .max()
                        .orElseThrow())
                .isLessThan(130);
    }

    @Test
    void fencedBrokersAreALastResortAndStoppingOrCordonedOnesNone() {
        ClusterFixture cluster = new ClusterFixture().withBrokers(1, 2, 3, 4).withTopic("ledBy3", 3, 1);
        cluster.fence(2);
        cluster.send(cluster.beat(3).setWantShutDown(true));
        cluster.send(cluster.beat(4).setCordonedLogDirs(List.of(directory(4, 0), directory(4, 1))));

        cluster.create(placed("one", 1, 1));
        cluster.create(placed("two", 1, 2));

        assertThat(cluster.partition("one").replicas()).containsExactly(1);
        assertThat(cluster.partition("two").replicas()).containsExactly(1, 2);
        assertThat(cluster.partition("two").isr()).containsExactly(1);
        assertThat(cluster.create(placed("three", 1, 3))).isEqualTo(Errors.INVALID_REPLICATION_FACTOR);
        cluster.fence(1);
        assertThat(cluster.create(placed("none", 1, 1))).isEqualTo(Errors.INVALID_REPLICATION_FACTOR);
    }

    @Property(tries = 200, seed = "1")
    void noRackHoldsTwoMoreReplicasThanOneWithABrokerToSpare(
            @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 3) Integer> racks, @ForAll long seed) {
        var random = new SplittableRandom(seed);
        List<ReplicaPlacer.Candidate> brokers = IntStream.range(0, racks.size())
                .mapToObj(id -> new ReplicaPlacer.Candidate(
                        id,
                        "r" + racks.get(id),
                        id > 0 && random.nextInt(4) == 0,
                        random.nextInt(100),
                        random.nextInt(30)))
                .toList();
        int factor = 1 + random.nextInt(racks.size());

        for (int[] replicas : new ReplicaPlacer(brokers, random).place(20, factor)) {
            assertThat(replicas).hasSize(factor).doesNotHaveDuplicates();
            assertThat(brokers.get(replicas[0]).fenced()).isFalse();
            int[] inRack = new int[4];
            Arrays.stream(replicas).forEach(id -> inRack[racks.get(id)]++);
            int most = Arrays.stream(inRack).max().orElseThrow();
            for (int rack = 0; rack < inRack.length; rack++) {
                assertThat(inRack[rack]).isGreaterThanOrEqualTo(Math.min(most - 1, Collections.frequency(racks, rack)));
            }
        }
    }

    private static ClusterFixture inThreeRacks(int brokers) {
        var cluster = new ClusterFixture();
        for (int id = 0; id < brokers; id++) {
            cluster.start(cluster.registration(id).setRack("r" + id % 3));
        }
        return cluster;
    }
}
