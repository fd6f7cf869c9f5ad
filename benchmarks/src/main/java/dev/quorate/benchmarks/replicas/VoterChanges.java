package dev.quorate.benchmarks.replicas;

import dev.quorate.benchmarks.Results;
import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.Await;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.AddRaftVoterRequestData;
import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.ReplicaState;
import org.apache.kafka.common.message.RemoveRaftVoterRequestData;
import org.apache.kafka.common.message.RemoveRaftVoterResponseData;

/** Takes a fourth controller into the voters and out of them. */
final class VoterChanges {
    private static final int ADD_TIMEOUT_MS = 10_000;
    private static final int ROUNDS = 9;
    private static final Duration BETWEEN = Duration.ofMillis(100);

    private final Stage stage;
    private final ClusterNode node;
    private final ControllerClient client;

    /** The median time of each request. */
    record Millis(double remove, double add) {}

    public VoterChanges(Stage stage, ClusterNode node) {
        this.stage = stage;
        this.node = node;
        client = stage.cluster.client();
    }

    /** Asks until the node has caught up far enough to be let in. */
    void join() {
        Await.that(node + " is a voter").until(() -> {
            add();
            return isVoter();
        });
    }

    /** For a node that has joined. */
    Millis leaveAndRejoin() {
        List<Double> removals = new ArrayList<>();
        List<Double> additions = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            Await.pause(BETWEEN);
            removals.add(Stage.millisOf(this::remove));
            Await.that(node + " fetches as an observer")
                    .until(() -> !isVoter() && lists(client.describeQuorum().observers()));
            Await.pause(BETWEEN);
            additions.add(Stage.millisOf(this::add));
            Stage.require(isVoter(), node + " was not let in again");
        }
        return new Millis(Results.median(removals), Results.median(additions));
    }

    private void add() {
        var request = new AddRaftVoterRequestData()
                .setClusterId(stage.cluster.id())
                .setTimeoutMs(ADD_TIMEOUT_MS)
                .setVoterId(node.id())
                .setVoterDirectoryId(node.directoryId());
        request.listeners()
                .add(new AddRaftVoterRequestData.Listener()
                        .setName("CONTROLLER")
                        .setHost(node.host())
                        .setPort(node.port()));
        client.call(request, AddRaftVoterResponseData.class);
    }

    private void remove() {
        var request = new RemoveRaftVoterRequestData()
                .setClusterId(stage.cluster.id())
                .setVoterId(node.id())
                .setVoterDirectoryId(node.directoryId());
        var response = client.call(request, RemoveRaftVoterResponseData.class);
        Stage.require(response.errorCode() == 0, "The voter was not removed: " + response);
    }

    private boolean isVoter() {
        return lists(client.describeQuorum().currentVoters());
    }

    private boolean lists(List<ReplicaState> replicas) {
        return replicas.stream().anyMatch(each -> each.replicaId() == node.id());
    }
}
