package dev.quorate.controller.dispatch;

import dev.quorate.controller.decision.RecordLimit;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.api.CostModel;
import dev.quorate.storage.Uuids;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Prices what a client's short request asks for, in the cluster that this image shows. */
record RequestCost(ControllerSettings settings, MetadataImage image) implements CostModel {
    /** The most that the Raft loop decides in place. */
    static final long LIGHT = 256;

    static final int SHORT_REQUEST_BYTES = 512;

    private static final long NODE_DESCRIPTION = 200;

    /** Packed rows, brokers' loads and characters are read this many to the unit. */
    private static final int SCANNED = 64;

    <Q extends ApiMessage> long of(Call<Q, ?> call) {
        return call.sizeBytes() > SHORT_REQUEST_BYTES
                ? UNKNOWN
                : Math.min(UNKNOWN, call.api().cost(call, this));
    }

    @Override
    public long ofCreating(int partitions, int replicationFactor) {
        return ofPlacing(
                partitions < 0 ? settings.defaultPartitions() : partitions,
                replicationFactor < 0 ? settings.defaultReplicationFactor() : replicationFactor);
    }

    @Override
    public long ofGrowing(String name, int toPartitions) {
        Topic topic = image.topics().byName(name);
        // A topic that is not in this image may be in the one that the decision sees.
        int existing = partitionsOf(topic);
        int factor = topic == null ? settings.defaultReplicationFactor() : topic.replicaCount(0);
        return ofPlacing(Math.max(0, toPartitions - (long) existing), factor) + existing / SCANNED;
    }

    /** Each replica is chosen from among all the brokers. */
    private long ofPlacing(long partitions, int factor) {
        long brokers = image.brokers().all().size();
        long replicas = Math.min(partitions, RecordLimit.MAX_RECORDS) * factor;
        return RESOURCE + partitions + brokers / RESOURCE + replicas * brokers / SCANNED;
    }

    @Override
    public long ofDeleting(@Nullable String name, Uuid id) {
        Topic topic = name == null
                ? image.topics().byId(Uuids.fromKafka(id))
                : image.topics().byName(name);
        return RESOURCE + partitionsOf(topic) / RESOURCE;
    }

    @Override
    public long ofDescribingConfigs(byte type, String name) {
        boolean isNode = type == ConfigRecord.BROKER || type == ConfigRecord.BROKER_LOGGER;
        return ofConfigs(type, name)
                + (isNode ? NODE_DESCRIPTION + ofConfigs(ConfigRecord.BROKER, ConfigRecord.CLUSTER_DEFAULT) : 0);
    }

    /** A change is checked together with what the resource has already. */
    @Override
    public long ofConfigs(byte type, String name) {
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

    /** A new {@code min.insync.replicas} clears the eligible leader replicas of each partition that it applies to. */
    @Override
    public long ofAlteringKey(byte type, String name, @Nullable String key) {
        if (key != null && !key.equals(EffectiveConfigs.MIN_INSYNC_REPLICAS)) {
            return 0;
        }
        int partitions = type == ConfigRecord.TOPIC
                ? partitionsOf(image.topics().byName(name))
                : image.topics().partitionCount();
        return partitions / SCANNED;
    }

    private static int partitionsOf(@Nullable Topic topic) {
        return topic == null ? 0 : topic.partitionCount();
    }
}
