package dev.quorate.node.catalog.acl;

import dev.quorate.image.record.Acl;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Converts between our ACLs and those of Kafka's public interfaces. */
public final class AclBindings {
    private AclBindings() {}

    public static Acl fromKafka(AclBinding binding) {
        ResourcePattern pattern = binding.pattern();
        AccessControlEntry entry = binding.entry();
        return new Acl(
                pattern.resourceType().code(),
                pattern.name(),
                pattern.patternType().code(),
                entry.principal(),
                entry.host(),
                entry.operation().code(),
                entry.permissionType().code());
    }

    public static AclBinding toKafka(Acl acl) {
        return new AclBinding(
                new ResourcePattern(
                        ResourceType.fromCode(acl.resourceType()),
                        acl.resourceName(),
                        PatternType.fromCode(acl.patternType())),
                new AccessControlEntry(
                        acl.principal(),
                        acl.host(),
                        AclOperation.fromCode(acl.operation()),
                        AclPermissionType.fromCode(acl.permissionType())));
    }

    /** The code {@code UNKNOWN} is never valid in a request, and fails all of it. */
    public static void refuseUnknown(byte resourceType, byte patternType, byte operation, byte permissionType) {
        if (resourceType == ResourceType.UNKNOWN.code()
                || patternType == PatternType.UNKNOWN.code()
                || operation == AclOperation.UNKNOWN.code()
                || permissionType == AclPermissionType.UNKNOWN.code()) {
            throw new InvalidRequestException(
                    "The request gives UNKNOWN as a resource type, pattern type, operation or permission. Give a real one.");
        }
    }
}
