package dev.quorate.node.protocol.auth;

import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;

/** What a caller needs for an API. Every API states one, so that none is unguarded by oversight. */
public enum Access {
    /** Any authenticated caller. */
    ANYONE(null),
    /** The handler checks each resource that the request names or the reply would show. */
    PER_RESOURCE(null),
    CLUSTER_ACTION(AclOperation.CLUSTER_ACTION),
    CLUSTER_ALTER(AclOperation.ALTER),
    CLUSTER_DESCRIBE(AclOperation.DESCRIBE),
    CLUSTER_ALTER_CONFIGS(AclOperation.ALTER_CONFIGS),
    CLUSTER_DESCRIBE_CONFIGS(AclOperation.DESCRIBE_CONFIGS);

    private final @Nullable AclOperation onCluster;

    Access(@Nullable AclOperation onCluster) {
        this.onCluster = onCluster;
    }

    /** The operation on the cluster that the router checks before the handler sees the call, if there is one. */
    public @Nullable AclOperation onCluster() {
        return onCluster;
    }
}
