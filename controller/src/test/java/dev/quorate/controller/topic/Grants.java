package dev.quorate.controller.topic;

import dev.quorate.node.protocol.auth.Permissions;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/** Allows exactly the listed entries, such as {@code "CREATE orders"}. */
record Grants(Set<String> entries) implements Permissions {
    static Grants of(String... entries) {
        return new Grants(Set.of(entries));
    }

    @Override
    public boolean allows(AclOperation operation, ResourceType type, String name) {
        return entries.contains(operation + " " + name) && (type == ResourceType.CLUSTER) == name.equals(CLUSTER_NAME);
    }

    @Override
    public boolean allowsSilently(AclOperation operation, ResourceType type, String name) {
        return allows(operation, type, name);
    }
}
