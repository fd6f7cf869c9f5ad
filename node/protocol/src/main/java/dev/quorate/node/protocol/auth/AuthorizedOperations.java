package dev.quorate.node.protocol.auth;

import static org.apache.kafka.common.acl.AclOperation.ALTER;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.CLUSTER_ACTION;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.IDEMPOTENT_WRITE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/** What a caller may do to a resource, as the protocol's bit set. */
public final class AuthorizedOperations {
    public static final int NOT_ASKED = Integer.MIN_VALUE;

    private static final List<AclOperation> ON_TOPIC =
            List.of(READ, WRITE, CREATE, DELETE, ALTER, DESCRIBE, DESCRIBE_CONFIGS, ALTER_CONFIGS);
    private static final List<AclOperation> ON_CLUSTER =
            List.of(CREATE, ALTER, DESCRIBE, CLUSTER_ACTION, DESCRIBE_CONFIGS, ALTER_CONFIGS, IDEMPOTENT_WRITE);

    private AuthorizedOperations() {}

    public static int onTopic(Permissions permissions, String topic) {
        return bits(permissions, ON_TOPIC, ResourceType.TOPIC, topic);
    }

    /** None, for a caller who may not describe the cluster. */
    public static int onCluster(Permissions permissions) {
        return permissions.allowsOnCluster(DESCRIBE)
                ? bits(permissions, ON_CLUSTER, ResourceType.CLUSTER, Permissions.CLUSTER_NAME)
                : 0;
    }

    private static int bits(Permissions permissions, List<AclOperation> operations, ResourceType type, String name) {
        int bits = 0;
        for (AclOperation operation : operations) {
            if (permissions.allowsSilently(operation, type, name)) {
                bits |= 1 << operation.code();
            }
        }
        return bits;
    }
}
