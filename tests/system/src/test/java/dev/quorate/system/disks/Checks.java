package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Result;
import dev.quorate.harness.Wire;
import dev.quorate.harness.WriteLoad;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.protocol.Errors;

/** What the tests of damaged disks observe. */
final class Checks {
    /** Several election timeouts. A slow machine makes this check weaker, and never makes it fail. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    private Checks() {}

    static Result verify(ClusterNode node) {
        return Result.ofQuorate("storage", "verify", node.dataDirectory().toString());
    }

    static void assertNoneLeads(ClusterNode... nodes) {
        List.of(nodes).forEach(ClusterNode::awaitListening);
        long deadline = System.nanoTime() + QUIET.toNanos();
        while (System.nanoTime() < deadline) {
            for (ClusterNode node : nodes) {
                try (Wire wire = node.connect()) {
                    var quorum = wire.call(Requests.describeQuorum(), DescribeQuorumResponseData.class);
                    assertThat(Errors.forCode(
                                    quorum.topics().get(0).partitions().get(0).errorCode()))
                            .as("the answer of %s", node)
                            .isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER);
                }
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    static void awaitSound(ClusterNode node) {
        Await.that(node + " is sound").until(() -> verify(node).exitCode() == 0);
    }

    static List<ClusterNode> followers(Cluster cluster) {
        ClusterNode leader = cluster.awaitLeader();
        return cluster.controllers().stream()
                .filter(node -> node.id() != leader.id())
                .toList();
    }

    /** Some acknowledged writes, after which the writers stop. */
    static WriteLoad write(Cluster cluster) {
        WriteLoad load = cluster.writeLoad(4);
        for (int step = 0; step < 5; step++) {
            load.awaitProgress();
        }
        load.close();
        return load;
    }
}
