package dev.quorate.observer;

import org.apache.kafka.common.resource.ResourceType;

/** What an ACL may be about. The names are Kafka's. */
public enum ResourceKind {
    TOPIC,
    GROUP,
    /** There is one, named {@code kafka-cluster}. */
    CLUSTER,
    TRANSACTIONAL_ID,
    DELEGATION_TOKEN,
    USER;

    final ResourceType inKafka = ResourceType.valueOf(name());
}
