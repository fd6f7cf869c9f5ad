package dev.quorate.system.quorum;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.message.DescribeQuorumResponseData.ReplicaState;

/** The {@code metadata-quorum} command of either kind, aimed at a cluster's controllers. */
record QuorumTool(Cluster cluster) {
    Result ours(Object... arguments) {
        List<String> words = words(arguments);
        words.add(0, "metadata-quorum");
        return Result.ofQuorate(words.toArray(String[]::new));
    }

    Result kafkas(Object... arguments) {
        return Kind.KAFKA.run("metadata-quorum", words(arguments).toArray(String[]::new));
    }

    void awaitHealthy() {
        Await.that("the quorum is healthy").untilAsserted(() -> ours("health").successfulOutput());
    }

    void awaitObserver(ClusterNode node) {
        ControllerClient client = cluster.client();
        Await.that(node + " has caught up as an observer")
                .failFast(node::requireRunning)
                .until(() -> client.describeQuorum().observers().stream()
                        .anyMatch(observer -> observer.replicaDirectoryId().equals(node.directoryId())
                                && observer.lastCaughtUpTimestamp() > 0));
    }

    List<Integer> voters() {
        return cluster.client().describeQuorum().currentVoters().stream()
                .map(ReplicaState::replicaId)
                .sorted()
                .toList();
    }

    /** The running voters other than the leader. */
    List<ClusterNode> followers() {
        ClusterNode leader = cluster.awaitLeader();
        return voters().stream()
                .map(cluster::node)
                .filter(node -> node != leader && node.isRunning())
                .toList();
    }

    private List<String> words(Object... arguments) {
        // Kafka's tool backs off for seconds after a refused connection, so it is given only nodes that run.
        List<String> running = cluster.controllers().stream()
                .filter(ClusterNode::isRunning)
                .map(ClusterNode::address)
                .toList();
        List<String> words = new ArrayList<>(List.of("--bootstrap-controller", String.join(",", running)));
        Arrays.stream(arguments).map(String::valueOf).forEach(words::add);
        return words;
    }
}
