package dev.quorate.node.foundation.settings;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;

/**
 * What the active controller's decisions depend on. The policies are class names for {@link Plugins}.
 *
 * @param leaderImbalanceCheckIntervalMs empty if leaders go back as soon as their brokers have caught up
 * @param quotaWindows the mutation quota lets a client burst for this many windows of {@code quotaWindowSeconds}
 */
public record ControllerSettings(
        int sessionTimeoutMs,
        boolean earlyFencing,
        int defaultPartitions,
        int defaultReplicationFactor,
        int minInsyncReplicas,
        boolean autoLeaderRebalance,
        OptionalLong leaderImbalanceCheckIntervalMs,
        long uncleanLeaderElectionIntervalMs,
        boolean deleteTopicEnable,
        TokenSettings tokens,
        Optional<String> createTopicPolicy,
        Optional<String> alterConfigPolicy,
        int quotaWindows,
        int quotaWindowSeconds) {
    public static final String CREATE_TOPIC_POLICY = "create.topic.policy.class.name";
    public static final String ALTER_CONFIG_POLICY = "alter.config.policy.class.name";

    static ControllerSettings read(RawSettings raw) {
        // Topics inherit this one through their configs, where a bad value would be passed over without a word.
        raw.flag("unclean.leader.election.enable", false);
        OptionalLong imbalanceSeconds = raw.number("leader.imbalance.check.interval.seconds", 1, Long.MAX_VALUE);
        return new ControllerSettings(
                raw.intValue("broker.session.timeout.ms", 9000, 1),
                raw.flag("quorate.early.fencing.enable", true),
                raw.intValue("num.partitions", 1, 1),
                (int) raw.number("default.replication.factor", 1, Short.MAX_VALUE)
                        .orElse(1),
                raw.intValue("min.insync.replicas", 1, 1),
                raw.flag("auto.leader.rebalance.enable", true),
                imbalanceSeconds.isPresent()
                        ? OptionalLong.of(TimeUnit.SECONDS.toMillis(imbalanceSeconds.getAsLong()))
                        : OptionalLong.empty(),
                raw.longValue("unclean.leader.election.interval.ms", 300_000, 1),
                raw.flag("delete.topic.enable", true),
                TokenSettings.read(raw),
                raw.text(CREATE_TOPIC_POLICY),
                raw.text(ALTER_CONFIG_POLICY),
                raw.intValue("controller.quota.window.num", 11, 1),
                raw.intValue("controller.quota.window.size.seconds", 1, 1));
    }
}
