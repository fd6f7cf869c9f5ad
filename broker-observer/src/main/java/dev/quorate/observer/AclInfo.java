package dev.quorate.observer;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.ResourceType;

/**
 * One access control entry.
 *
 * @param kind what it is about
 * @param name the resource's name, the start of a name, or {@code *} for every resource
 * @param prefixed whether {@code name} is the start of a name
 * @param principal such as {@code User:alice}
 * @param host an address, a CIDR range or {@code *}
 * @param operation what it allows or denies
 * @param allows false for a denial
 */
public record AclInfo(
        ResourceKind kind,
        String name,
        boolean prefixed,
        String principal,
        String host,
        Operation operation,
        boolean allows) {
    static AclInfo of(AccessControlEntryRecord record) {
        Acl acl = record.acl();
        return new AclInfo(
                ResourceKind.valueOf(ResourceType.fromCode(acl.resourceType()).name()),
                acl.resourceName(),
                acl.patternType() == Acl.PREFIXED,
                acl.principal(),
                acl.host(),
                Operation.valueOf(AclOperation.fromCode(acl.operation()).name()),
                acl.permissionType() == AclPermissionType.ALLOW.code());
    }
}
