package dev.quorate.tools.client;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.node.role.health.ReplicaReport;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Asks every known address at once to describe the quorum, and every address that they name, until a leader answers.
 * Giving up is timed from the first sign of life, so that a slow handshake is never taken for a missing leader.
 */
final class LeaderSearch {
    private static final long ASK_AGAIN_MS = 100;
    private static final long LIMIT_MS = 15_000;

    private final Peers peers;
    private final Bootstrap bootstrap;
    private final Clock clock = Clock.SYSTEM;
    private final BlockingQueue<Runnable> replies = new LinkedBlockingQueue<>();
    private final Map<HostPort, NodeAnswer> answers = new LinkedHashMap<>();
    private final Map<HostPort, Integer> nodeIds = new HashMap<>();
    private final Set<Integer> voters = new TreeSet<>();
    private final Set<HostPort> busy = new HashSet<>();
    private SearchResult.@Nullable Found found;

    LeaderSearch(Peers peers, Bootstrap bootstrap) {
        this.peers = peers;
        this.bootstrap = bootstrap;
    }

    static DescribeQuorumRequestData question(Tags... extras) {
        var request = new DescribeQuorumRequestData()
                .setTopics(List.of(new DescribeQuorumRequestData.TopicData()
                        .setTopicName("__cluster_metadata")
                        .setPartitions(List.of(new DescribeQuorumRequestData.PartitionData()))));
        for (Tags extra : extras) {
            extra.put(request, new byte[0]);
        }
        return request;
    }

    /** Goes on for {@code patienceMs} once the nodes have shown that they know no leader. */
    SearchResult run(long patienceMs) throws InterruptedException {
        for (HostPort name : bootstrap.addresses()) {
            discover(name);
            peers.nodesBehind(name).thenAccept(nodes -> replies.add(() -> nodes.forEach(this::discover)));
        }
        long now = clock.monotonicMs();
        long limit = now + Math.max(LIMIT_MS, patienceMs);
        long giveUpAt = Long.MAX_VALUE;
        long askAgainAt = now + ASK_AGAIN_MS;
        while (found == null && now < limit && (now < giveUpAt || isLeaderAwaited())) {
            Runnable reply = replies.poll(askAgainAt - now, TimeUnit.MILLISECONDS);
            if (reply != null) {
                reply.run();
            }
            now = clock.monotonicMs();
            if (giveUpAt == Long.MAX_VALUE && hasEvidence()) {
                giveUpAt = now + patienceMs;
            }
            if (found == null && now >= askAgainAt) {
                List.copyOf(answers.keySet()).forEach(this::ask);
                askAgainAt = now + ASK_AGAIN_MS;
            }
        }
        busy.forEach(peers::disconnect);
        return found != null ? found : new SearchResult.NoLeader(answers, nodeIds, voters);
    }

    private boolean hasEvidence() {
        boolean allFailed = true;
        for (NodeAnswer answer : answers.values()) {
            if (answer.hasAnswered()) {
                return true;
            }
            allFailed &= answer instanceof NodeAnswer.Unreachable;
        }
        return allFailed;
    }

    /** Someone follows a leader, which may be the node that is slow to answer. */
    private boolean isLeaderAwaited() {
        return answers.containsValue(new NodeAnswer.Silent())
                && answers.values().stream().anyMatch(NodeAnswer::followsALeader);
    }

    private void discover(HostPort address) {
        if (answers.putIfAbsent(address, new NodeAnswer.Silent()) == null) {
            ask(address);
        }
    }

    private void discover(int nodeId, String host, int port) {
        HostPort address = new HostPort(host, port);
        nodeIds.put(address, nodeId);
        discover(address);
    }

    private void ask(HostPort address) {
        if (busy.contains(address)) {
            return;
        }
        if (bootstrap.isControllers()) {
            askForQuorum(address);
        } else {
            // A broker holds a forwarded request while there is no leader, so first see that it is there.
            send(address, Apis.API_VERSIONS, greeting(), versions -> {
                answers.put(address, new NodeAnswer.WaitingBroker());
                askForQuorum(address);
            });
        }
    }

    private void askForQuorum(HostPort address) {
        send(address, Apis.DESCRIBE_QUORUM, question(), response -> onQuorum(address, response));
    }

    private void onQuorum(HostPort address, DescribeQuorumResponseData response) {
        if (response.errorCode() == Errors.CLUSTER_AUTHORIZATION_FAILED.code()) {
            throw Refusals.toException("describe the quorum", response.errorCode(), response.errorMessage());
        }
        ReplicaReport report = ReplicaReport.from(response);
        if (isFromLeader(response)) {
            found = new SearchResult.Found(address, response);
        } else if (report != null && bootstrap.isControllers()) {
            answers.put(address, new NodeAnswer.Reported(report));
            nodeIds.put(address, report.nodeId());
            for (DescribeQuorumResponseData.Node voter : response.nodes()) {
                voters.add(voter.nodeId());
                if (!voter.listeners().isEmpty()) {
                    var listener = voter.listeners().iterator().next();
                    discover(voter.nodeId(), listener.host(), listener.port());
                }
            }
        } else if (bootstrap.isControllers() && response.errorCode() != Errors.NONE.code()) {
            answers.put(
                    address, new NodeAnswer.Refusing(Refusals.reason(response.errorCode(), response.errorMessage())));
        } else if (bootstrap.isControllers()) {
            var request = new DescribeClusterRequestData()
                    .setEndpointType(bootstrap.kind().endpointType());
            send(address, Apis.DESCRIBE_CLUSTER, request, cluster -> {
                answers.put(address, new NodeAnswer.StockStandby(cluster.controllerId()));
                cluster.brokers().forEach(node -> discover(node.brokerId(), node.host(), node.port()));
            });
        }
    }

    private <Q extends ApiMessage, R extends ApiMessage> void send(
            HostPort address, Api<Q, R> api, Q request, Consumer<R> onAnswer) {
        busy.add(address);
        peers.send(address, api, version -> request, LIMIT_MS)
                .thenAccept(outcome -> replies.add(() -> {
                    busy.remove(address);
                    if (outcome instanceof Outcome.Answered<R> answered) {
                        onAnswer.accept(answered.response());
                    } else if (outcome instanceof Outcome.Failed<R> failed) {
                        answers.put(address, new NodeAnswer.Unreachable(failed.cause(), failed.detail()));
                    }
                }));
    }

    static boolean isFromLeader(DescribeQuorumResponseData response) {
        return response.errorCode() == Errors.NONE.code()
                && !response.topics().isEmpty()
                && ClusterClient.logOf(response).errorCode() == Errors.NONE.code();
    }

    static ApiVersionsRequestData greeting() {
        return new ApiVersionsRequestData().setClientSoftwareName("quorate").setClientSoftwareVersion("1");
    }
}
