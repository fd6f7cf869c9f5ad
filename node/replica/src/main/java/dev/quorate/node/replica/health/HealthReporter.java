package dev.quorate.node.replica.health;

import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.node.replica.recovery.BrokerHoldBack;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapReport;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Replica;
import dev.quorate.node.role.health.HealthProblem;
import dev.quorate.node.role.health.NodeHealth;
import dev.quorate.node.role.health.ProgressMonitor;
import dev.quorate.node.role.health.SharedSettings;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.Voter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.resource.ResourceType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does what a health check asks for along with DescribeQuorum. It never waits for the state loop or the disk. */
public final class HealthReporter {
    private static final Logger LOG = LoggerFactory.getLogger(HealthReporter.class);

    private final RaftConfig config;
    private final NodeSettings settings;
    private final String clusterId;
    private final Platform platform;
    private final Supplier<RaftStatus> status;
    private final Replica replica;
    private final ProgressMonitor progress;
    private final BrokerHoldBack holdBack;
    private final TestWrites testWrites;
    private final LinkProbe linkProbe;

    public HealthReporter(
            RaftConfig config,
            NodeSettings settings,
            String clusterId,
            Platform platform,
            Supplier<RaftStatus> status,
            Replica replica,
            ProgressMonitor progress,
            BrokerHoldBack holdBack) {
        this.config = config;
        this.settings = settings;
        this.clusterId = clusterId;
        this.platform = platform;
        this.status = status;
        this.replica = replica;
        this.progress = progress;
        this.holdBack = holdBack;
        testWrites = new TestWrites(replica, platform.clock());
        linkProbe = new LinkProbe(platform.network());
    }

    /** Sends the response, with what the request's tags ask for. For the Raft loop. */
    public void reply(
            Call<DescribeQuorumRequestData, DescribeQuorumResponseData> call, DescribeQuorumResponseData response) {
        if (Tags.TEST_WRITE.find(call.data()) != null && status.get().state() == RaftStatus.State.LEADER) {
            testWrites.request();
            Tags.TEST_WRITE.put(response, new byte[0]);
        }
        if (Tags.NODE_HEALTH.find(call.data()) == null) {
            call.reply(response);
            return;
        }
        // A broker does not wait as long for this answer as a probe may take.
        linkProbe.probe(
                call.isForwarded() ? Map.of() : otherVoters(),
                // An authorizer plug-in may block.
                links -> platform.queries().execute(() -> {
                    nodeHealth(links, maySeeSettings(call)).attachTo(response);
                    call.reply(response);
                }));
    }

    private NodeHealth nodeHealth(Map<Integer, String> links, boolean withSettings) {
        RaftStatus now = status.get();
        return new NodeHealth(
                settings.nodeId(),
                clusterId,
                Objects.toString(now.historyId(), null),
                settings.roles().isBroker(),
                now.membership().isDynamic() ? List.of() : config.staticVoters().ids(),
                hasMoved(now),
                problems(now),
                links,
                withSettings ? SharedSettings.of(settings, clusterId) : Map.of());
    }

    private List<HealthProblem> problems(RaftStatus now) {
        List<HealthProblem> problems = new ArrayList<>(progress.problems());
        problems.addAll(heldBackBrokers(platform.clock().monotonicMs()));
        Committed committed = replica.committed();
        if (committed != null) {
            // The leader speaks for every voter's heap, since one that is down still sets the limit.
            List<Integer> voters = now.state() == RaftStatus.State.LEADER
                    ? now.membership().voters().ids()
                    : List.of();
            HealthProblem heap = HeapReport.of(committed.image(), settings.nodeId(), HeapRule.ofThisProcess(), voters)
                    .problem();
            if (heap != null) {
                problems.add(heap);
            }
        }
        return problems;
    }

    private Map<Integer, Endpoint> otherVoters() {
        Map<Integer, Endpoint> others = new TreeMap<>();
        for (Voter voter : status.get().membership().voters().voters()) {
            Endpoint endpoint = Endpoint.choose(voter.endpoints(), config.listener());
            if (voter.id() != settings.nodeId() && endpoint != null) {
                others.put(voter.id(), endpoint);
            }
        }
        return others;
    }

    private boolean hasMoved(RaftStatus now) {
        Voter entry = now.membership().voters().find(settings.nodeId());
        return now.membership().isDynamic()
                && entry != null
                && !Objects.equals(
                        Endpoint.choose(entry.endpoints(), config.listener()),
                        Endpoint.choose(config.endpoints(), config.listener()));
    }

    private static boolean maySeeSettings(Call<?, ?> call) {
        try {
            return call.permissions()
                    .allowsSilently(AclOperation.DESCRIBE_CONFIGS, ResourceType.CLUSTER, Permissions.CLUSTER_NAME);
        } catch (RuntimeException e) {
            LOG.debug("The authorizer gave no verdict, so the settings are withheld", e);
            return false;
        }
    }

    /** Writes commit all the while, so nothing else would tell a health check that the brokers are shut out. */
    private List<HealthProblem> heldBackBrokers(long nowMs) {
        List<HealthProblem> problems = new ArrayList<>();
        List<Integer> ahead = holdBack.brokersAhead(nowMs);
        if (!ahead.isEmpty()) {
            problems.add(
                    new HealthProblem(
                            HealthProblem.Kind.BROKER_AHEAD,
                            "holds back the brokers " + ahead
                                    + ", whose metadata is ahead of what the recovery kept. Do not"
                                    + " empty their directories. Follow \"Let a held-back broker in\" in docs/how-to/recovery.md."));
        }
        List<Integer> awaited = holdBack.brokersAwaitingRestart(nowMs);
        if (!awaited.isEmpty()) {
            problems.add(new HealthProblem(
                    HealthProblem.Kind.BROKER_MUST_RESTART,
                    "holds back the brokers " + awaited + " since the recovery. Restart them, one at a time."));
        }
        return problems;
    }
}
