package dev.quorate.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Flood;
import dev.quorate.harness.Floods;
import dev.quorate.harness.IsrChanges;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Three voters under floods. A wait is counted in the flood's answers that overtake it, which a slow machine does not
 * change: first come, first served would let each of the flood's connections by.
 */
@Tag("long")
@Timeout(300)
class FloodsIT {
    private static final int SAMPLES = 15;

    /** What may be on its way back to the flood's thread already, and a few turns. */
    private static final int FEW_OF_A_THOUSAND = 200;

    private static Cluster cluster;
    private static ControllerClient client;
    private static ClusterNode leader;
    private static IsrChanges isrChanges;
    private static int epoch;

    @BeforeAll
    static void start() {
        // Kafka's time-out: the default would also count a machine that is busy with other tests as the node's fault.
        cluster = Floods.withAuthorizer(Cluster.builder().controllers(3, Kind.QUORATE))
                .set("controller.quorum.fetch.timeout.ms", 2000)
                .jvmOptions("-XX:TieredStopAtLevel=1", "-Xmx512m")
                .observers(1)
                .start();
        var brokers = cluster.standInBrokers(12);
        client = cluster.client();
        Floods.createTopics(client);
        Floods.createAcls(client);
        leader = cluster.awaitLeader();
        isrChanges = new IsrChanges(leader, brokers);
        epoch = client.describeQuorum().leaderEpoch();
    }

    @AfterEach
    void heldNoElection() {
        assertThat(client.describeQuorum().leaderEpoch()).isEqualTo(epoch);
    }

    @AfterAll
    static void stop() {
        isrChanges.close();
        cluster.close();
    }

    @Test
    void cheapWritesPassAThousandShortButCostlyRequestsOfTheSameClient() {
        assertCheapWritesPassAFloodOf(leader);
    }

    @Test
    void cheapWritesPassThemThroughTheSameObserverToo() {
        assertCheapWritesPassAFloodOf(cluster.observers().get(0));
    }

    @Test
    void deletingAclsByTwentyThousandHostsIsDone() {
        try (Wire wire = leader.connect().timeout(Duration.ofSeconds(10))) {
            assertThat(wire.call(Floods.deleteAclsByHost(), DeleteAclsResponseData.class)
                            .filterResults())
                    .hasSize(20_000)
                    .allMatch(result ->
                            result.errorCode() == 0 && result.matchingAcls().isEmpty());
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SMALL_WRITES")
    void anIsrChangeOvertakesWhatAFloodHasWaiting(Floods kind) {
        try (Flood flood = kind.start(leader)) {
            assertThat(medianOvertaking(flood, sample -> isrChanges.next())).isLessThan(kind.connections() / 2);
        }
    }

    @Test
    void isrChangesGoOnAmongAThousandWriters() {
        try (Flood flood = Floods.SMALL_WRITES.start(leader)) {
            while (flood.answers() < 20_000) {
                assertThat(isrChanges.next()).isLessThan(Duration.ofSeconds(10));
            }
        }
    }

    private static void assertCheapWritesPassAFloodOf(ClusterNode node) {
        try (Flood flood = Floods.VALIDATE_PARTITIONS.start(node);
                Wire wire = node.connect()) {
            IntConsumer change = sample -> {
                var request = Requests.setTopicConfig("topic-0", "retention.ms", Integer.toString(1000 + sample));
                assertThat(wire.call(request, IncrementalAlterConfigsResponseData.class)
                                .responses())
                        .allMatch(result -> result.errorCode() == 0);
            };
            assertThat(medianOvertaking(flood, change)).isLessThan(FEW_OF_A_THOUSAND);
        }
    }

    private static long medianOvertaking(Flood flood, IntConsumer request) {
        List<Long> overtaking = new ArrayList<>();
        for (int sample = 0; sample < SAMPLES || flood.answers() < SAMPLES; sample++) {
            long before = flood.answers();
            request.accept(sample);
            overtaking.add(flood.answers() - before);
        }
        Collections.sort(overtaking);
        return overtaking.get(overtaking.size() / 2);
    }
}
