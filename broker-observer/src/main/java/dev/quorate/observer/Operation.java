package dev.quorate.observer;

import org.apache.kafka.common.acl.AclOperation;

/** What a principal may be allowed to do. The names are those of Kafka's ACLs. */
public enum Operation {
    /** In an ACL, every operation. */
    ALL,
    READ,
    WRITE,
    CREATE,
    DELETE,
    ALTER,
    DESCRIBE,
    CLUSTER_ACTION,
    DESCRIBE_CONFIGS,
    ALTER_CONFIGS,
    IDEMPOTENT_WRITE,
    CREATE_TOKENS,
    DESCRIBE_TOKENS,
    TWO_PHASE_COMMIT;

    final AclOperation inKafka = AclOperation.valueOf(name());
}
