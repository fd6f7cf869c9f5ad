package dev.quorate.controller.dispatch;

import dev.quorate.controller.decision.RecordLimit;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.protocol.Api;
import dev.quorate.node.protocol.Apis;
import dev.quorate.node.protocol.Call;
import dev.quorate.storage.Uuids;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the work that a client's short request sets off, from the request and the cluster. Short is not cheap: 37
 * bytes can ask for 9,000 partitions. The unit is the work of one new partition, which takes about a microsecond.
 */
final class RequestCost {
    /** The most that the Raft loop decides in place. */
    static final long LIGHT = 256;

    /** For what is not estimated, because the request is long or its work follows the size of the cluster. */
    static final long UNKNOWN = Integer.MAX_VALUE;

    static final int SHORT_REQUEST_BYTES = 512;

    private static final long RESOURCE = 8;
    private static final long NODE_DESCRIPTION = 200;

    /** Packed rows, brokers' loads and characters are read this many to the unit. */
    private static final int SCANNED = 64;

    /** Only these are parsed for an estimate. */
    private static final Set<Api<?, ?>> ESTIMATED = Set.of(
            Apis.INCREMENTAL_ALTER_CONFIGS,
            Apis.ALTER_CONFIGS,
            Apis.DESCRIBE_CONFIGS,
            Apis.CREATE_TOPICS,
            Apis.CREATE_PARTITIONS,
            Apis.DELETE_TOPICS);

    /** For these, the length of the request bounds the work. */
    private static final Set<Api<?, ?>> BOUNDED_BY_REQUEST = Set.of(
            Apis.ALTER_PARTITION,
            Apis.ALTER_PARTITION_REASSIGNMENTS,
            Apis.ASSIGN_REPLICAS_TO_DIRS,
            Apis.ALLOCATE_PRODUCER_IDS,
            Apis.ALTER_CLIENT_QUOTAS,
            Apis.CREATE_ACLS);

    private final ControllerSettings settings;

    RequestCost(ControllerSettings settings) {
        this.settings = settings;
    }

    long of(Call<?, ?> call, MetadataImage image) {
        if (call.sizeBytes() > SHORT_REQUEST_BYTES) {
            return UNKNOWN;
        }
        if (ESTIMATED.contains(call.api())) {
            return Math.min(UNKNOWN, of(call.data(), image));
        }
        return BOUNDED_BY_REQUEST.contains(call.api()) ? RESOURCE : UNKNOWN;
    }

    private long of(ApiMessage request, MetadataImage image) {
        long cost = 0;
        if (request instanceof IncrementalAlterConfigsRequestData alter) {
            for (var resource : alter.resources()) {
                cost += ofConfigs(image, resource.resourceType(), resource.resourceName());
                for (var config : resource.configs()) {
                    if (config.name().equals(EffectiveConfigs.MIN_INSYNC_REPLICAS)) {
                        cost += ofClearingElr(image, resource.resourceType(), resource.resourceName());
                    }
                }
            }
        } else if (request instanceof CreateTopicsRequestData create) {
            for (var topic : create.topics()) {
                int partitions = topic.numPartitions() < 0 ? settings.defaultPartitions() : topic.numPartitions();
                int factor =
                        topic.replicationFactor() < 0 ? settings.defaultReplicationFactor() : topic.replicationFactor();
                cost += ofPlacing(image, topic.assignments().isEmpty() ? partitions : 0, factor);
            }
        } else if (request instanceof DescribeConfigsRequestData describe) {
            for (var resource : describe.resources()) {
                byte type = resource.resourceType();
                cost += ofConfigs(image, type, resource.resourceName());
                if (type == ConfigRecord.BROKER || type == ConfigRecord.BROKER_LOGGER) {
                    cost += NODE_DESCRIPTION + ofConfigs(image, ConfigRecord.BROKER, ConfigRecord.CLUSTER_DEFAULT);
                }
            }
        } else if (request instanceof AlterConfigsRequestData replace) {
            for (var resource : replace.resources()) {
                cost += ofConfigs(image, resource.resourceType(), resource.resourceName())
                        + ofClearingElr(image, resource.resourceType(), resource.resourceName());
            }
        } else if (request instanceof CreatePartitionsRequestData grow) {
            for (var asked : grow.topics()) {
                Topic topic = image.topics().byName(asked.name());
                // A topic that is not in this image may be in the one that the decision sees.
                int existing = partitionsOf(topic);
                int factor = topic == null ? settings.defaultReplicationFactor() : topic.replicaCount(0);
                cost += ofPlacing(image, Math.max(0, asked.count() - (long) existing), factor) + existing / SCANNED;
            }
        } else if (request instanceof DeleteTopicsRequestData delete) {
            for (String name : delete.topicNames()) {
                cost += ofDeleting(image.topics().byName(name));
            }
            for (var topic : delete.topics()) {
                cost += ofDeleting(
                        topic.name() == null
                                ? image.topics().byId(Uuids.fromKafka(topic.topicId()))
                                : image.topics().byName(topic.name()));
            }
        }
        return cost;
    }

    /** Each replica is chosen from among all the brokers. */
    private static long ofPlacing(MetadataImage image, long partitions, int factor) {
        long brokers = image.brokers().all().size();
        long replicas = Math.min(partitions, RecordLimit.MAX_RECORDS) * factor;
        return RESOURCE + partitions + brokers / RESOURCE + replicas * brokers / SCANNED;
    }

    private static long ofDeleting(@Nullable Topic topic) {
        return RESOURCE + partitionsOf(topic) / RESOURCE;
    }

    /** A change is checked together with what the resource has already. */
    private static long ofConfigs(MetadataImage image, byte type, String name) {
        Map<String, String> configs = image.configs().of(type, name);
        if (configs.size() > LIGHT) {
            return configs.size();
        }
        long characters = 0;
        for (String value : configs.values()) {
            characters += value.length();
        }
        return RESOURCE + configs.size() + characters / SCANNED;
    }

    private static long ofClearingElr(MetadataImage image, byte type, String name) {
        int partitions = type == ConfigRecord.TOPIC
                ? partitionsOf(image.topics().byName(name))
                : image.topics().partitionCount();
        return partitions / SCANNED;
    }

    private static int partitionsOf(@Nullable Topic topic) {
        return topic == null ? 0 : topic.partitionCount();
    }
}
