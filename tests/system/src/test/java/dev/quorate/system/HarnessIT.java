package dev.quorate.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The harness itself, against stock Kafka: every other system test trusts it. */
@Tag("long")
class HarnessIT {
    @Test
    void runsAStockClusterAndLeavesNothingRunning() {
        List<ClusterNode> nodes;
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.KAFKA)
                .brokers(1, Kind.KAFKA)
                .dynamic()
                .start()) {
            nodes = cluster.nodes();
            assertThat(cluster.standInBrokers(2).ids()).containsExactly(1001, 1002);
            ControllerClient client = cluster.client();
            client.createTopic("orders", 1, 3);
            client.setTopicConfig("orders", "retention.ms", "1000");
            cluster.node(101).pause();
            assertThat(client.describeQuorum().currentVoters().get(0).replicaDirectoryId())
                    .isEqualTo(cluster.node(1).directoryId());
        }
        assertThat(nodes).noneMatch(ClusterNode::isRunning);
    }
}
