package dev.quorate.node.protocol.api;

import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * What the things that a request can ask for would cost in the cluster as it is. The unit is the work of one new
 * partition, which takes about a microsecond. Resource types are Kafka's codes.
 */
public interface CostModel {
    /** For what is not estimated, because the request is long or its work follows the size of the cluster. */
    long UNKNOWN = Integer.MAX_VALUE;

    /** The least that one named thing costs. */
    long RESOURCE = 8;

    /** A negative number stands for the cluster's default. */
    long ofCreating(int partitions, int replicationFactor);

    long ofGrowing(String topic, int toPartitions);

    /** By name or, if that is null, by id. */
    long ofDeleting(@Nullable String topic, Uuid id);

    long ofDescribingConfigs(byte resourceType, String name);

    /** Of reading or altering the configs of one resource. */
    long ofConfigs(byte resourceType, String name);

    /** What a change to this key costs besides. A null key stands for all keys. */
    long ofAlteringKey(byte resourceType, String name, @Nullable String key);
}
