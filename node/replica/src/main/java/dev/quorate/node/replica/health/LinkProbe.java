package dev.quorate.node.replica.health;

import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.raft.DescribeQuorumForm;
import dev.quorate.node.role.health.NodeHealth;
import dev.quorate.node.role.health.ReplicaReport;
import dev.quorate.raft.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.protocol.Errors;

/**
 * Dials the other voters afresh, as an election would. Followers never talk to one another while there is a leader, so
 * a firewall or a wrong address between them would otherwise show only when the leader fails. For the Raft loop.
 */
final class LinkProbe {
    private static final long TIMEOUT_MS = 2_000;

    private final Network network;
    private List<Consumer<Map<Integer, String>>> waiting = new ArrayList<>();

    LinkProbe(Network network) {
        this.network = network;
    }

    /** Reports as {@link NodeHealth#links} does. Callers that arrive during a round share it. */
    void probe(Map<Integer, Endpoint> voters, Consumer<Map<Integer, String>> whenDone) {
        if (voters.isEmpty()) {
            whenDone.accept(Map.of());
            return;
        }
        waiting.add(whenDone);
        if (waiting.size() > 1) {
            return;
        }
        Map<Integer, String> links = new TreeMap<>();
        voters.forEach((id, endpoint) -> {
            Connection connection = network.connect(endpoint.host(), endpoint.port());
            connection.send(Apis.DESCRIBE_QUORUM, version -> DescribeQuorumForm.question(), TIMEOUT_MS, outcome -> {
                connection.close();
                String obstacle = obstacle(id, outcome);
                links.put(id, obstacle.isEmpty() ? NodeHealth.REACHED : endpoint.address() + ", " + obstacle);
                if (links.size() == voters.size()) {
                    finish(links);
                }
            });
        });
    }

    private void finish(Map<Integer, String> links) {
        List<Consumer<Map<Integer, String>>> served = waiting;
        waiting = new ArrayList<>();
        served.forEach(caller -> caller.accept(links));
    }

    private static String obstacle(int voterId, Outcome<DescribeQuorumResponseData> outcome) {
        if (outcome instanceof Outcome.Failed<DescribeQuorumResponseData> failed) {
            return failed.cause() == Outcome.Cause.REFUSED ? "connection refused" : failed.detail();
        }
        DescribeQuorumResponseData response = ((Outcome.Answered<DescribeQuorumResponseData>) outcome).response();
        if (response.errorCode() == Errors.CLUSTER_AUTHORIZATION_FAILED.code()) {
            // Voting needs another permission than this question does, so the refusal proves only that it arrived.
            return "";
        }
        ReplicaReport report = ReplicaReport.from(response);
        return report == null || report.nodeId() == voterId ? "" : "where node " + report.nodeId() + " answers";
    }
}
