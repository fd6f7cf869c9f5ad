package dev.quorate.monitor;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.foundation.loop.LatencyHistogram;
import dev.quorate.node.foundation.loop.Turns;
import dev.quorate.node.foundation.settings.Roles;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapReport;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.health.HealthProblem;
import dev.quorate.node.role.health.ProgressMonitor;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.ReplicaKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleSupplier;

/** The table of a node's gauges. Each reads published state, so no scrape ever waits for a loop. */
final class Gauges {
    private final Node node;
    private final List<Gauge> all = new ArrayList<>();

    private Gauges(Node node) {
        this.node = node;
    }

    static List<Gauge> of(Node node, EventCounters events) {
        var gauges = new Gauges(node);
        gauges.addRaft();
        gauges.addNode();
        gauges.addLoop("raft", "the Raft loop", node.platform().raftLoop().turns());
        gauges.addLoop("state", "the state loop", node.platform().stateLoop().turns());
        if (node.settings().roles().isController()) {
            gauges.addController(events);
            gauges.addPartitionRisks(events);
        }
        if (node.settings().roles() != Roles.CONTROLLER) {
            gauges.addBroker();
        }
        return gauges.all;
    }

    private void addRaft() {
        Group raft = group("kafka.server", "raft-metrics");
        raft.add(
                "current-leader",
                "The leader's id, or -1",
                () -> status().leadership().leaderId());
        raft.add(
                "current-epoch",
                "This node's epoch",
                () -> status().leadership().epoch());
        raft.add(
                "current-vote",
                "Whom this node voted for in its epoch, or -1",
                () -> Objects.requireNonNullElse(status().votedFor(), ReplicaKey.ANONYMOUS)
                        .id());
        raft.add("high-watermark", "The end of what this node knows to be committed", () -> status().highWatermark());
        raft.add(
                "log-end-offset",
                "The end of this node's log",
                () -> status().logEnd().endOffset());
        raft.add(
                "log-end-epoch",
                "The epoch of its last record",
                () -> status().logEnd().epoch());
        raft.add(
                "number-of-voters",
                "The size of the voter set",
                () -> status().membership().voters().size());
        raft.add(
                "commit-latency-avg",
                "Milliseconds from decision to commit, since the start",
                () -> meanMs(node.meters().commits()));
    }

    private void addLoop(String prefix, String loop, Turns turns) {
        Group loops = group("quorate", "loops");
        loops.add(
                prefix + "-turn-max-ms",
                "The longest turn of " + loop + " in the last one to two minutes",
                turns::longestRecentMs);
        loops.add(
                prefix + "-turn-max-ever-ms", "The longest turn of " + loop + " since the start", turns::longestEverMs);
        loops.add(
                prefix + "-slow-turns",
                "Turns of " + loop + " that took 100 ms or more, since the start",
                turns::slowTurns);
    }

    private void addNode() {
        Group loader = group("kafka.server", "MetadataLoader");
        loader.add(
                "CurrentMetadataVersion",
                "The level of metadata.version",
                () -> image().metadataVersion().level());
        loader.add(
                "CurrentControllerId",
                "The active controller's id, or -1",
                () -> status().leadership().leaderId());
        Group own = group("quorate", "node");
        own.add(
                "ready",
                "1 if /health/ready passes",
                () -> Readiness.obstacle(node).isEmpty() ? 1 : 0);
        own.add(
                "in-repair",
                "1 while this node repairs its disk and does not vote",
                () -> status().repair() == null ? 0 : 1);
        ProgressMonitor progress = node.quorum().progress();
        own.add("disk-full", "1 while this node's log cannot grow", () -> suffersFrom(HealthProblem.Kind.DISK_FULL));
        own.add(
                "loop-silence-seconds",
                "Since the Raft loop and the state loop were both seen to turn; below 1 on a working node",
                () -> progress.loopSilenceMs() / 1e3);
        if (node.settings().roles().isController()) {
            own.add("commit-stall-seconds", "How long a commit has been overdue", () -> progress.commitStallMs() / 1e3);
            own.add(
                    "awaiting-peers",
                    "1 while this node is blank, and waits for its peers before it founds a quorum",
                    () -> suffersFrom(HealthProblem.Kind.AWAITING_PEERS));
            own.add(
                    "rival-history",
                    "1 while this node serves nothing, because its peers hold another history",
                    () -> suffersFrom(HealthProblem.Kind.RIVAL_HISTORY));
            own.add(
                    "voter-list-changing",
                    "1 while a change of controller.quorum.voters is unfinished",
                    () -> suffersFrom(HealthProblem.Kind.VOTER_LIST_CHANGING));
        }
        own.add("metadata-bytes", "The heap that the metadata takes, by estimate", () -> image().heapBytes());
        own.add(
                "metadata-limit-bytes",
                "The most that this node's heap admits or, on a controller, the least voter's",
                () -> HeapReport.of(node, image()).heap().limitBytes());
        own.add(
                "sync-latency-avg",
                "Milliseconds for a sync of the log, since the start",
                () -> meanMs(node.meters().syncs()));
    }

    private void addController(EventCounters events) {
        Group controller = group("kafka.controller", "KafkaController");
        controller.add(
                "ActiveControllerCount",
                "1 on the active controller",
                () -> node.replica().isActive() ? 1 : 0);
        controller.add(
                "NewActiveControllersCount", "How often this node has found a leader", events.leaderChanges()::get);
        controller.add(
                "ActiveBrokerCount",
                "Unfenced brokers",
                () -> image().brokers().all().size() - fencedBrokers());
        controller.add("FencedBrokerCount", "Fenced brokers", this::fencedBrokers);
        Group fencings = group("quorate", "fencings");
        for (FenceCause cause : FenceCause.values()) {
            fencings.add(
                    cause.label(),
                    "How often this controller has fenced a broker because " + cause.description(),
                    () -> node.meters().fencings().getOrDefault(cause, 0L));
        }
        controller.add("GlobalTopicCount", "Topics", () -> image().topics().count());
        controller.add(
                "GlobalPartitionCount", "Partitions", () -> image().topics().partitionCount());
        controller.add(
                "OfflinePartitionsCount",
                "Partitions without a leader",
                () -> image().topics().leaderlessCount());
        controller.add(
                "PreferredReplicaImbalanceCount",
                "Partitions not led by their first replica",
                () -> image().topics().imbalancedCount());
        controller.add(
                "LastCommittedRecordOffset",
                "The last committed record",
                () -> Math.max(-1, status().highWatermark() - 1));
        addProgress(controller, "LastAppliedRecordOffset", "LastAppliedRecordTimestamp", "LastAppliedRecordLagMs");
    }

    private void addPartitionRisks(EventCounters events) {
        var configs = new EffectiveConfigs(node.settings());
        Group partitions = group("quorate", "partitions");
        partitions.add(
                "under-replicated",
                "Partitions with fewer replicas in sync than their replication factor",
                () -> image().topics().underReplicatedCount());
        partitions.add(
                "under-min-isr",
                "Partitions with fewer replicas in sync than min.insync.replicas",
                () -> BelowMinimumIsr.countIn(image(), configs));
        Group stats = group("kafka.controller", "ControllerStats");
        stats.add(
                "UncleanLeaderElectionsPerSec",
                "Unclean elections since this node started",
                events.uncleanElections()::count);
        stats.add(
                "ElectionFromEligibleLeaderReplicasPerSec",
                "Elections from eligible leader replicas since this node started",
                events.eligibleReplicaElections()::count);
    }

    private void addBroker() {
        addProgress(
                group("kafka.server", "broker-metadata-metrics"),
                "last-applied-record-offset",
                "last-applied-record-timestamp",
                "last-applied-record-lag-ms");
    }

    private void addProgress(Group group, String offset, String timestamp, String lag) {
        group.add(
                offset,
                "The last record in this node's image",
                () -> committed().endOffset() - 1);
        group.add(
                timestamp,
                "When it was appended, in milliseconds since 1970",
                () -> committed().timestampMs());
        group.add(lag, "How long ago that was; -1 until the image has loaded", () -> {
            long appendedMs = committed().timestampMs();
            return appendedMs < 0 ? -1 : Math.max(0, node.platform().clock().wallMs() - appendedMs);
        });
    }

    private double suffersFrom(HealthProblem.Kind kind) {
        return node.quorum().progress().problems().stream().anyMatch(problem -> problem.kind() == kind) ? 1 : 0;
    }

    private double fencedBrokers() {
        return (double) image().brokers().all().stream()
                .filter(RegisterBrokerRecord::fenced)
                .count();
    }

    private static double meanMs(LatencyHistogram latencies) {
        return latencies.totalSeconds() * 1000 / Math.max(1, latencies.count());
    }

    private RaftStatus status() {
        return node.quorum().status();
    }

    private Committed committed() {
        return Objects.requireNonNullElse(node.replica().committed(), Committed.NOTHING);
    }

    private MetadataImage image() {
        return committed().image();
    }

    private Group group(String domain, String type) {
        return (name, help, value) -> all.add(new Gauge(domain, type, name, help, value));
    }

    private interface Group {
        void add(String name, String help, DoubleSupplier value);
    }
}
