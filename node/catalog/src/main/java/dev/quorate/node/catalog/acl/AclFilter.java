package dev.quorate.node.catalog.acl;

import dev.quorate.image.Acls;
import dev.quorate.image.PatternAcls;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import java.util.function.Consumer;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.DeleteAclsRequestData.DeleteAclsFilter;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** Chooses ACLs to list or delete. A null text, or a code of {@code ANY}, matches everything. */
public record AclFilter(
        ResourceType resourceType,
        @Nullable String resourceName,
        PatternType patternType,
        @Nullable String principal,
        @Nullable String host,
        AclOperation operation,
        AclPermissionType permissionType) {

    public static AclFilter of(DescribeAclsRequestData request) {
        AclBindings.refuseUnknown(
                request.resourceTypeFilter(),
                request.patternTypeFilter(),
                request.operation(),
                request.permissionType());
        return new AclFilter(
                ResourceType.fromCode(request.resourceTypeFilter()),
                request.resourceNameFilter(),
                PatternType.fromCode(request.patternTypeFilter()),
                request.principalFilter(),
                request.hostFilter(),
                AclOperation.fromCode(request.operation()),
                AclPermissionType.fromCode(request.permissionType()));
    }

    public static AclFilter of(DeleteAclsFilter filter) {
        AclBindings.refuseUnknown(
                filter.resourceTypeFilter(), filter.patternTypeFilter(), filter.operation(), filter.permissionType());
        return new AclFilter(
                ResourceType.fromCode(filter.resourceTypeFilter()),
                filter.resourceNameFilter(),
                PatternType.fromCode(filter.patternTypeFilter()),
                filter.principalFilter(),
                filter.hostFilter(),
                AclOperation.fromCode(filter.operation()),
                AclPermissionType.fromCode(filter.permissionType()));
    }

    /** Whether it has a code that this release does not know. */
    public boolean isUnknown() {
        return resourceType.isUnknown()
                || patternType.isUnknown()
                || operation.isUnknown()
                || permissionType.isUnknown();
    }

    public void forEachMatch(Acls acls, Consumer<AccessControlEntryRecord> action) {
        forEachCandidate(acls, entry -> {
            if (matches(entry.acl())) {
                action.accept(entry);
            }
        });
    }

    /** With a resource name, this reads only the ACLs of that name's patterns; with only a principal, only its own. */
    void forEachCandidate(Acls acls, Consumer<AccessControlEntryRecord> action) {
        if (resourceName == null || acls.hasRepeats()) {
            (principal == null ? acls.all() : acls.ofPrincipal(principal)).forEach(action);
            return;
        }
        Consumer<PatternAcls> search = pattern -> {
            if (principal == null) {
                pattern.forEach(action);
            } else {
                pattern.of(principal).forEach(action);
            }
        };
        for (ResourceType type :
                resourceType == ResourceType.ANY ? ResourceType.values() : new ResourceType[] {resourceType}) {
            if (patternType == PatternType.MATCH) {
                acls.forEachCovering(type.code(), resourceName, search);
            } else {
                search.accept(acls.ofPattern(type.code(), Acl.LITERAL, resourceName));
                search.accept(acls.ofPattern(type.code(), Acl.PREFIXED, resourceName));
            }
        }
    }

    AclBindingFilter toKafka() {
        return new AclBindingFilter(
                new ResourcePatternFilter(resourceType, resourceName, patternType),
                new AccessControlEntryFilter(principal, host, operation, permissionType));
    }

    boolean matches(Acl acl) {
        return (resourceType == ResourceType.ANY || resourceType.code() == acl.resourceType())
                && (operation == AclOperation.ANY || operation.code() == acl.operation())
                && (permissionType == AclPermissionType.ANY || permissionType.code() == acl.permissionType())
                && (principal == null || principal.equals(acl.principal()))
                && (host == null || host.equals(acl.host()))
                && matchesPattern(acl);
    }

    private boolean matchesPattern(Acl acl) {
        if (patternType != PatternType.MATCH) {
            return (patternType == PatternType.ANY || patternType.code() == acl.patternType())
                    && (resourceName == null || resourceName.equals(acl.resourceName()));
        }
        if (resourceName == null) {
            return true;
        }
        return acl.patternType() == Acl.PREFIXED
                ? resourceName.startsWith(acl.resourceName())
                : resourceName.equals(acl.resourceName()) || acl.resourceName().equals(Acl.WILDCARD);
    }
}
