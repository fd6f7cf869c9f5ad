package dev.quorate.node.protocol.auth;

import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/** What one request's caller may do. */
public interface Permissions {
    String CLUSTER_NAME = "kafka-cluster";

    /** Used where no authorizer is configured. */
    Permissions ALL = new Permissions() {
        @Override
        public boolean allows(AclOperation operation, ResourceType type, String name) {
            return true;
        }

        @Override
        public boolean allowsSilently(AclOperation operation, ResourceType type, String name) {
            return true;
        }
    };

    /** For what the caller asked to do: a denial is logged. */
    boolean allows(AclOperation operation, ResourceType type, String name);

    /** For filtering a listing, or for a first try that has a fallback: nothing is logged. */
    boolean allowsSilently(AclOperation operation, ResourceType type, String name);

    default boolean allowsOnCluster(AclOperation operation) {
        return allows(operation, ResourceType.CLUSTER, CLUSTER_NAME);
    }

    /**
     * Whether a network thread can call {@link #allowsOnCluster} now without risk of blocking. If not, the verdict is
     * being fetched, and {@code whenReady} runs on that same thread once it has come.
     */
    default boolean isReadyOnCluster(AclOperation operation, Runnable whenReady) {
        return true;
    }
}
