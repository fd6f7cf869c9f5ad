package dev.quorate.node.protocol;

import org.apache.kafka.common.acl.AclOperation;

/** What a caller needs for an API. Every route states one, so that none is unguarded by oversight. */
public sealed interface Access {
    /** The router checks this operation on the cluster before the handler sees the call. */
    record OnCluster(AclOperation operation) implements Access {}

    /** The handler checks each resource that the request names or the reply would show. */
    record PerResource() implements Access {}

    /** Any authenticated caller. */
    record Anyone() implements Access {}

    Access PER_RESOURCE = new PerResource();
    Access ANYONE = new Anyone();

    static Access onCluster(AclOperation operation) {
        return new OnCluster(operation);
    }
}
