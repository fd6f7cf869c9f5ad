package dev.quorate.controller.acl;

import dev.quorate.controller.decision.Command;
import dev.quorate.controller.decision.RecordLimit;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.acl.AclBindings;
import dev.quorate.node.catalog.acl.Authorizers;
import dev.quorate.node.catalog.acl.HostPatterns;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateAclsResponseData.AclCreationResult;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** Creates ACLs. One that exists already succeeds without a record. */
public final class CreateAcls implements Command<CreateAclsRequestData, CreateAclsResponseData> {
    /** An order and not a hash, which a request could make collide. */
    private static final Comparator<Acl> BY_CONTENT = Comparator.comparing(Acl::resourceName)
            .thenComparing(Acl::principal)
            .thenComparing(Acl::host)
            .thenComparingInt(Acl::operation)
            .thenComparingInt(Acl::permissionType)
            .thenComparingInt(Acl::patternType)
            .thenComparingInt(Acl::resourceType);

    private final AuthorizerSettings settings;
    private final RandomGenerator random;

    public CreateAcls(AuthorizerSettings settings, RandomGenerator random) {
        this.settings = settings;
        this.random = random;
    }

    @Override
    public Decision<CreateAclsResponseData> decide(Head head, Request<CreateAclsRequestData> request) {
        Authorizers.requireOne(settings);
        List<MetadataRecord> records = new ArrayList<>();
        CreateAclsResponseData response = new CreateAclsResponseData();
        Set<Acl> added = new TreeSet<>(BY_CONTENT);
        for (Acl acl : aclsOf(request.data())) {
            ApiException fault = fault(acl, head.image().metadataVersion());
            response.results().add(result(fault));
            if (fault == null && head.image().acls().find(acl) == null && added.add(acl)) {
                if (records.size() == RecordLimit.MAX_RECORDS) {
                    throw new PolicyViolationException("The request creates more than " + RecordLimit.MAX_RECORDS
                            + " ACLs. Nothing was changed. Split it.");
                }
                records.add(new AccessControlEntryRecord(Uuids.random(random), acl));
            }
        }
        return Decision.of(records, response);
    }

    /** Codes that only a filter may have fail the whole request, with the errors that Kafka gives. */
    static List<Acl> aclsOf(CreateAclsRequestData request) {
        List<Acl> acls = new ArrayList<>(request.creations().size());
        for (AclCreation creation : request.creations()) {
            AclBindings.refuseUnknown(
                    creation.resourceType(),
                    creation.resourcePatternType(),
                    creation.operation(),
                    creation.permissionType());
            acls.add(new Acl(
                    creation.resourceType(),
                    creation.resourceName(),
                    creation.resourcePatternType(),
                    creation.principal(),
                    creation.host(),
                    creation.operation(),
                    creation.permissionType()));
        }
        for (Acl acl : acls) {
            if (acl.resourceType() == ResourceType.ANY.code()
                    || acl.patternType() == PatternType.ANY.code()
                    || acl.patternType() == PatternType.MATCH.code()
                    || acl.operation() == AclOperation.ANY.code()
                    || acl.permissionType() == AclPermissionType.ANY.code()) {
                throw new UnknownServerException(
                        "ANY and MATCH belong in filters. Give each new ACL one resource type, pattern type, operation and permission.");
            }
        }
        return acls;
    }

    static AclCreationResult result(@Nullable ApiException fault) {
        AclCreationResult result = new AclCreationResult();
        return fault == null
                ? result
                : result.setErrorCode(Errors.forException(fault).code()).setErrorMessage(fault.getMessage());
    }

    /** What is wrong with the resource, whoever keeps the ACLs. */
    static @Nullable ApiException resourceFault(Acl acl) {
        if (acl.resourceType() == ResourceType.CLUSTER.code()
                && !acl.resourceName().equals(Permissions.CLUSTER_NAME)) {
            return new InvalidRequestException("An ACL on the cluster must name it " + Permissions.CLUSTER_NAME + ".");
        }
        return acl.resourceName().isEmpty()
                ? new InvalidRequestException("The resource name is empty. Give one, or * for all.")
                : null;
    }

    private static @Nullable ApiException fault(Acl acl, MetadataVersion version) {
        ApiException resourceFault = resourceFault(acl);
        if (resourceFault != null) {
            return resourceFault;
        }
        if (ResourceType.fromCode(acl.resourceType()).isUnknown()
                || PatternType.fromCode(acl.patternType()).isUnknown()
                || AclOperation.fromCode(acl.operation()).isUnknown()
                || AclPermissionType.fromCode(acl.permissionType()).isUnknown()) {
            return new InvalidRequestException(
                    "The ACL has a resource type, pattern type, operation or permission that this release does not know.");
        }
        if (acl.principal().indexOf(':') < 0) {
            return new InvalidRequestException("The principal has no type. Write it as User:NAME.");
        }
        return hostFault(acl.host(), version);
    }

    private static @Nullable ApiException hostFault(String host, MetadataVersion version) {
        if (host.isEmpty()) {
            return new InvalidRequestException("The host is empty. Give an address, a CIDR block, or * for all.");
        }
        if (!HostPatterns.isBlock(host)) {
            return null;
        }
        if (!version.hasCidrAcls()) {
            return new UnsupportedVersionException("CIDR hosts need metadata.version " + MetadataVersion.V4_4_IV1
                    + ", and the cluster is at " + version + ". Upgrade it, or list single addresses.");
        }
        return HostPatterns.isValidBlock(host)
                ? null
                : new InvalidRequestException("The host is not a CIDR block. Write it as 10.0.0.0/8 or 2001:db8::/32.");
    }
}
