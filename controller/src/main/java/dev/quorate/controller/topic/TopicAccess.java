package dev.quorate.controller.topic;

import dev.quorate.node.protocol.auth.Permissions;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.resource.ResourceType;

/** One operation that a caller needs on each topic of a request. */
record TopicAccess(Permissions permissions, AclOperation operation, boolean grantedOnCluster) {
    static TopicAccess onEachTopic(Permissions permissions, AclOperation operation) {
        return new TopicAccess(permissions, operation, false);
    }

    /** For creating and deleting, where a grant on the cluster covers every topic. */
    static TopicAccess onClusterOrTopic(Permissions permissions, AclOperation operation) {
        return new TopicAccess(
                permissions,
                operation,
                permissions.allowsSilently(operation, ResourceType.CLUSTER, Permissions.CLUSTER_NAME));
    }

    boolean allowsSilently(String topic) {
        return grantedOnCluster || permissions.allowsSilently(operation, ResourceType.TOPIC, topic);
    }

    void require(String topic) {
        if (!grantedOnCluster && !permissions.allows(operation, ResourceType.TOPIC, topic)) {
            throw new TopicAuthorizationException(
                    "The caller lacks " + operation + " on this topic. Ask for an ACL that allows it.", Set.of());
        }
    }
}
