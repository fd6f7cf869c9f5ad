package dev.quorate.tools.describe;

import dev.quorate.image.Topic;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.Fields;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.utils.internals.SecurityUtils;

/** The one place that turns metadata into what people see, and so the one place that hides secrets. */
public final class Describe {
    /** The name of the entity whose configs or quotas the others fall back on. */
    public static final String DEFAULT = "<default>";

    private Describe() {}

    public static Fields topic(Topic topic) {
        return new Fields()
                .with("topic_id", Uuids.text(topic.id()))
                .with("partitions", topic.partitionCount())
                .with("replication_factor", topic.hasPartition(0) ? replicationFactor(topic) : 0);
    }

    /** Replicas that a reassignment is about to drop do not count. */
    private static int replicationFactor(Topic topic) {
        return topic.replicaCount(0)
                - (topic.isReassigning(0) ? topic.partition(0).removingReplicas().length : 0);
    }

    public static Fields partition(PartitionRecord partition) {
        return new Fields()
                .with("leader", partition.leader())
                .with("isr", list(partition.isr()))
                .with("replicas", list(partition.replicas()))
                .with("adding_replicas", list(partition.addingReplicas()))
                .with("removing_replicas", list(partition.removingReplicas()))
                .with("elr", list(partition.eligibleLeaderReplicas()))
                .with("last_known_elr", list(partition.lastKnownElr()))
                .with("directories", ids(partition.directories()))
                .with("leader_recovery_state", (int) partition.leaderRecoveryState())
                .with("leader_epoch", partition.leaderEpoch())
                .with("partition_epoch", partition.partitionEpoch());
    }

    public static Fields broker(RegisterBrokerRecord broker) {
        List<UUID> cordoned = broker.cordonedLogDirs();
        return endpoints(broker.endpoints())
                .with("rack", broker.rack())
                .with("epoch", broker.brokerEpoch())
                .with("fenced", broker.fenced())
                .with("in_controlled_shutdown", broker.inControlledShutdown())
                .with("incarnation_id", Uuids.text(broker.incarnationId()))
                .with("log_dirs", ids(broker.logDirs()))
                .with("cordoned_log_dirs", ids(cordoned == null ? List.of() : cordoned))
                .with("features", ranges(broker.features()));
    }

    public static Fields controller(RegisterControllerRecord controller) {
        return endpoints(controller.endpoints())
                .with("incarnation_id", Uuids.text(controller.incarnationId()))
                .with("features", ranges(controller.features()));
    }

    public static Fields configs(byte resourceType, Map<String, String> configs) {
        var fields = new Fields();
        new TreeMap<>(configs)
                .forEach((name, value) ->
                        fields.with(name, isSecret(resourceType, name) ? new Fields.Hidden(value) : value));
        return fields;
    }

    /** For a record that sets a value. */
    public static Fields config(ConfigRecord config) {
        return configs(config.resourceType(), Map.of(config.name(), Objects.requireNonNull(config.value())));
    }

    /** As in DescribeConfigs, a key that is not known to be harmless is secret. */
    public static boolean isSecret(byte resourceType, String name) {
        ConfigKey key = switch (resourceType) {
            case ConfigRecord.TOPIC -> ConfigKeys.topic().find(name);
            case ConfigRecord.BROKER -> ConfigKeys.broker().findBehindPrefix(name);
            case ConfigRecord.GROUP -> ConfigKeys.group().find(name);
            case ConfigRecord.CLIENT_METRICS -> ConfigKeys.clientMetrics().find(name);
            default -> null;
        };
        return key == null || key.isSensitive();
    }

    public static Fields quotas(Map<String, Double> quotas) {
        var fields = new Fields();
        new TreeMap<>(quotas).forEach((name, value) -> fields.with(name, plain(value)));
        return fields;
    }

    private static String plain(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : Double.toString(value);
    }

    public static Fields acl(Acl acl) {
        return new Fields()
                .with("principal", acl.principal())
                .with(
                        "permissionType",
                        SecurityUtils.permissionTypeName(AclPermissionType.fromCode(acl.permissionType())))
                .with("operation", SecurityUtils.operationName(AclOperation.fromCode(acl.operation())))
                .with("host", acl.host());
    }

    /** As in "TransactionalId", which is how ZooKeeper had it. */
    public static String resourceType(Acl acl) {
        return SecurityUtils.resourceTypeName(ResourceType.fromCode(acl.resourceType()));
    }

    /** As in "Topic:LITERAL:orders". */
    public static String pattern(Acl acl) {
        return resourceType(acl) + ":" + PatternType.fromCode(acl.patternType()) + ":" + acl.resourceName();
    }

    /** One field, named for the mechanism. */
    public static Fields scram(UserScramCredentialRecord credential) {
        String key = Base64.getEncoder().encodeToString(credential.storedKey());
        return new Fields()
                .with(
                        ScramMechanism.fromType(credential.mechanism()).mechanismName(),
                        new Fields().with("iterations", credential.iterations()).with("keys", new Fields.Hidden(key)));
    }

    public static Fields token(DelegationTokenRecord token) {
        return new Fields()
                .with("owner", token.owner())
                .with("tokenRequester", token.requester())
                .with("renewers", token.renewers())
                .with("issueTimestamp", token.issueTimestamp())
                .with("expiryTimestamp", token.expirationTimestamp())
                .with("maxTimestamp", token.maxTimestamp());
    }

    public static List<Integer> list(int[] numbers) {
        List<Integer> list = new ArrayList<>(numbers.length);
        for (int number : numbers) {
            list.add(number);
        }
        return list;
    }

    private static List<String> ids(List<UUID> ids) {
        List<String> texts = new ArrayList<>(ids.size());
        ids.forEach(id -> texts.add(Uuids.text(id)));
        return texts;
    }

    private static Fields endpoints(List<Endpoint> endpoints) {
        List<String> addresses = new ArrayList<>();
        var protocols = new Fields();
        for (Endpoint endpoint : endpoints) {
            addresses.add(endpoint.listener() + "://" + new HostPort(endpoint.host(), endpoint.port()));
            protocols.with(endpoint.listener(), String.valueOf(SecurityProtocol.forId(endpoint.securityProtocol())));
        }
        return new Fields().with("endpoints", addresses).with("listener_security_protocol_map", protocols);
    }

    private static Fields ranges(List<FeatureRange> features) {
        var fields = new Fields();
        for (FeatureRange range : features) {
            fields.with(
                    range.name(),
                    new Fields().with("min_version", (int) range.min()).with("max_version", (int) range.max()));
        }
        return fields;
    }
}
