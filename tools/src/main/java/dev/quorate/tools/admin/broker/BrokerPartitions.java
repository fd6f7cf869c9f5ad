package dev.quorate.tools.admin.broker;

import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.Batches;
import dev.quorate.tools.admin.topic.TopicDirectory;
import dev.quorate.tools.admin.topic.TopicState;
import dev.quorate.tools.client.Refusals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;

/**
 * What would become of the partitions without one broker. It uses only what every KRaft cluster offers: a broker's
 * admin APIs or, at the controllers, which list no topics, their log. It holds one batch of topics at a time.
 */
public final class BrokerPartitions {
    private static final short FIRST_WITH_FENCED_BROKERS = 2;

    private final Admin admin;
    private final int brokerId;

    public BrokerPartitions(Admin admin, int brokerId) {
        this.admin = admin;
        this.brokerId = brokerId;
    }

    /** Whether the id is a broker's, fenced or not. Brokers older than 4.0 name only those that are not. */
    public boolean isRegistered() {
        if (admin.isAtControllers()) {
            return admin.image().brokers().get(brokerId) != null;
        }
        var cluster = admin.client()
                .callAt(
                        admin.client().target(),
                        Apis.DESCRIBE_CLUSTER,
                        version -> new DescribeClusterRequestData()
                                .setIncludeFencedBrokers(version >= FIRST_WITH_FENCED_BROKERS));
        Refusals.check("list the brokers", cluster.errorCode(), cluster.errorMessage());
        return cluster.brokers().find(brokerId) != null;
    }

    /**
     * Why the broker must not stop now, as clauses. Empty if every partition keeps a leader and its minimum ISR.
     *
     * @param isAlive a broker that has died stays in its ISRs until its session ends, so membership alone is no proof
     */
    public List<String> objectionsToStopping(IntPredicate isAlive) {
        var offline = new PartitionCounter();
        var belowMinimum = new PartitionCounter();
        var unknown = new PartitionCounter();
        HostPort configSource = configSource(isAlive);
        forEachBatch(topics -> {
            Map<String, Integer> minimums = minimumIsrs(configSource, topics);
            for (TopicState topic : topics) {
                Integer minimum = minimums.get(topic.name());
                for (TopicState.Partition partition : topic.partitions()) {
                    if (!partition.isr().contains(brokerId)) {
                        continue;
                    }
                    long left = partition.isr().stream()
                            .filter(id -> id != brokerId && isAlive.test(id))
                            .count();
                    if (left == 0) {
                        offline.add(topic.name(), partition.index());
                    } else if (minimum == null) {
                        unknown.add(topic.name(), partition.index());
                    } else if (left < Math.min(minimum, partition.replicationFactor())) {
                        belowMinimum.add(topic.name(), partition.index());
                    }
                }
            }
        });
        String remedy = admin.isAtControllers()
                ? "ask with --bootstrap-server, since it may be in the brokers' own files"
                : "that needs DESCRIBE_CONFIGS on the topics";
        List<String> objections = new ArrayList<>();
        offline.describe("", " would go offline", objections);
        belowMinimum.describe("", " would be below min.insync.replicas", objections);
        unknown.describe("the min.insync.replicas of ", " could not be checked: " + remedy, objections);
        return objections;
    }

    /** The messages that only this broker has, as warnings. */
    public List<String> lossesIfGone() {
        var onlyReplica = new PartitionCounter();
        var onlyComplete = new PartitionCounter();
        List<Integer> alone = List.of(brokerId);
        forEachBatch(topics -> topics.forEach(topic -> {
            for (TopicState.Partition partition : topic.partitions()) {
                if (partition.replicas().equals(alone)) {
                    onlyReplica.add(topic.name(), partition.index());
                } else if (completeReplicas(partition).equals(alone)) {
                    onlyComplete.add(topic.name(), partition.index());
                }
            }
        }));
        List<String> warnings = new ArrayList<>();
        onlyReplica.describe(
                "WARNING: it holds the only replica of ",
                ". All their messages are lost unless it returns. Reassign them first.",
                warnings);
        onlyComplete.describe(
                "WARNING: it holds the only in-sync replica of ",
                ". Their newest messages are lost unless it returns. Let another replica catch up first.",
                warnings);
        return warnings;
    }

    /** Those known to have every committed message or, failing any, the last leader, which had the most. */
    private static List<Integer> completeReplicas(TopicState.Partition partition) {
        List<Integer> complete = Stream.concat(partition.isr().stream(), partition.elr().stream())
                .toList();
        return complete.isEmpty() ? partition.lastKnownElr() : complete;
    }

    /** Passes on the topics that have a replica on the broker. */
    private void forEachBatch(Consumer<List<TopicState>> action) {
        TopicDirectory directory = TopicDirectory.of(admin);
        for (List<String> names : Batches.of(List.copyOf(directory.ids().keySet()))) {
            List<TopicState> held = directory.describe(names).stream()
                    .filter(topic -> topic.partitions().stream()
                            .anyMatch(partition -> partition.replicas().contains(brokerId)))
                    .toList();
            if (!held.isEmpty()) {
                action.accept(held);
            }
        }
    }

    /** A broker, if there is one to ask: the given address may be an observer's, which has a file of its own. */
    private HostPort configSource(IntPredicate isAlive) {
        if (!admin.isAtControllers()) {
            for (Map.Entry<Integer, HostPort> broker : admin.nodes().entrySet()) {
                if (isAlive.test(broker.getKey())) {
                    return broker.getValue();
                }
            }
        }
        return admin.client().target();
    }

    /** It leaves out the topics for which the value cannot be known. */
    private Map<String, Integer> minimumIsrs(HostPort node, List<TopicState> topics) {
        var request = new DescribeConfigsRequestData();
        for (TopicState topic : topics) {
            request.resources()
                    .add(new DescribeConfigsResource()
                            .setResourceType(ConfigResource.Type.TOPIC.id())
                            .setResourceName(topic.name())
                            .setConfigurationKeys(List.of(EffectiveConfigs.MIN_INSYNC_REPLICAS)));
        }
        Map<String, Integer> minimums = new HashMap<>();
        for (var result : admin.client()
                .callAt(node, Apis.DESCRIBE_CONFIGS, version -> request)
                .results()) {
            for (var config : result.configs()) {
                // It is the brokers that enforce the minimum, and a controller's file says nothing of theirs.
                boolean holdsForBrokers = !admin.isAtControllers()
                        || config.configSource() == ConfigSource.TOPIC_CONFIG.id()
                        || config.configSource() == ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG.id();
                if (holdsForBrokers && config.value() != null) {
                    minimums.put(
                            result.resourceName(),
                            Integer.valueOf(config.value().strip()));
                }
            }
        }
        return minimums;
    }
}
