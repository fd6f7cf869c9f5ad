package dev.quorate.broker.serve;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.node.protocol.auth.Permissions;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * What a client is told of one topic that it asked for.
 *
 * @param topic null unless the error is {@code NONE}
 */
record TopicEntry(
        Errors error,
        @Nullable String name,
        UUID id,
        @Nullable Topic topic) {
    static final UUID NO_ID = new UUID(0, 0);

    private static final Set<String> INTERNAL =
            Set.of("__consumer_offsets", "__transaction_state", "__share_group_state");

    static TopicEntry of(Topic topic) {
        return new TopicEntry(Errors.NONE, topic.name(), topic.id(), topic);
    }

    static TopicEntry failed(Errors error, String name) {
        return new TopicEntry(error, name, NO_ID, null);
    }

    /** Permission comes first, so that a denial does not tell whether the topic exists. */
    static TopicEntry lookUp(MetadataImage image, Permissions permissions, String name) {
        if (!permissions.allows(AclOperation.DESCRIBE, ResourceType.TOPIC, name)) {
            return failed(Errors.TOPIC_AUTHORIZATION_FAILED, name);
        }
        Topic topic = image.topics().byName(name);
        if (topic != null) {
            return of(topic);
        }
        return failed(
                org.apache.kafka.common.internals.Topic.isValid(name)
                        ? Errors.UNKNOWN_TOPIC_OR_PARTITION
                        : Errors.INVALID_TOPIC_EXCEPTION,
                name);
    }

    static TopicEntry lookUp(MetadataImage image, Permissions permissions, UUID id) {
        Topic topic = image.topics().byId(id);
        if (topic == null) {
            return new TopicEntry(Errors.UNKNOWN_TOPIC_ID, null, id, null);
        }
        return permissions.allows(AclOperation.DESCRIBE, ResourceType.TOPIC, topic.name())
                ? of(topic)
                : new TopicEntry(Errors.TOPIC_AUTHORIZATION_FAILED, null, id, null);
    }

    static boolean isListed(Topic topic, Permissions permissions) {
        return permissions.allowsSilently(AclOperation.DESCRIBE, ResourceType.TOPIC, topic.name());
    }

    /** Whether Kafka's coordinators own this topic. */
    boolean isInternal() {
        return name != null && INTERNAL.contains(name);
    }

    int partitionCount() {
        return topic == null ? 0 : topic.partitionCount();
    }
}
