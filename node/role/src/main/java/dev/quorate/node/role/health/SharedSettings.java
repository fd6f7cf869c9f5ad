package dev.quorate.node.role.health;

import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.CRC32C;

/** The settings by which the cluster would behave differently after a failover, if controllers disagreed on them. */
public final class SharedSettings {
    private static final String ALLOW_EVERYONE = "allow.everyone.if.no.acl.found";
    private static final String TOKEN_SECRET = "delegation.token.secret.key";
    private static final String UNCLEAN_ELECTION = "unclean.leader.election.enable";
    private static final String UNSET = "unset";

    /** With these, a failover could let in whoever is kept out, void tokens or lose messages. */
    private static final Set<String> MUST_AGREE =
            Set.of(AuthorizerSettings.CLASS_NAME, ALLOW_EVERYONE, TOKEN_SECRET, UNCLEAN_ELECTION);

    private SharedSettings() {}

    public static boolean mustAgree(String key) {
        return MUST_AGREE.contains(key);
    }

    /** The values in force, so that a default equals the same value written out. */
    public static Map<String, String> of(NodeSettings settings, String clusterId) {
        ControllerSettings controller = settings.controller();
        AuthorizerSettings authorizer = settings.authorizer();
        Map<String, String> values = new TreeMap<>();
        values.put(AuthorizerSettings.CLASS_NAME, authorizer.className().orElse(UNSET));
        if (authorizer.className().isPresent()) {
            values.put(ALLOW_EVERYONE, Boolean.toString(authorizer.allowEveryoneIfNoAcl()));
            values.put("super.users", String.join(";", new TreeSet<>(authorizer.superUsers())));
        }
        values.put(
                TOKEN_SECRET,
                controller.tokens().secretKey().map(key -> hint(clusterId, key)).orElse(UNSET));
        values.put(UNCLEAN_ELECTION, Boolean.toString(settings.raw().flag(UNCLEAN_ELECTION, false)));
        values.put("min.insync.replicas", Integer.toString(controller.minInsyncReplicas()));
        values.put("num.partitions", Integer.toString(controller.defaultPartitions()));
        values.put("default.replication.factor", Integer.toString(controller.defaultReplicationFactor()));
        values.put("broker.session.timeout.ms", Integer.toString(controller.sessionTimeoutMs()));
        values.put("delete.topic.enable", Boolean.toString(controller.deleteTopicEnable()));
        values.put("auto.leader.rebalance.enable", Boolean.toString(controller.autoLeaderRebalance()));
        values.put(
                ControllerSettings.CREATE_TOPIC_POLICY,
                controller.createTopicPolicy().orElse(UNSET));
        values.put(
                ControllerSettings.ALTER_CONFIG_POLICY,
                controller.alterConfigPolicy().orElse(UNSET));
        values.put(
                "metadata.max.idle.interval.ms", Integer.toString(settings.log().maxIdleIntervalMs()));
        return values;
    }

    /** Sixteen bits tell two secrets apart, and are too few to single one out among guesses. */
    private static String hint(String clusterId, String secret) {
        var checksum = new CRC32C();
        checksum.update((clusterId + secret).getBytes(StandardCharsets.UTF_8));
        return "a secret with the checksum " + HexFormat.of().toHexDigits((short) checksum.getValue());
    }
}
