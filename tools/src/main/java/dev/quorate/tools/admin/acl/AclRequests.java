package dev.quorate.tools.admin.acl;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.Batches;
import dev.quorate.tools.client.Refusals;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData.DeleteAclsFilter;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Finds, creates and deletes ACLs on a cluster. */
record AclRequests(Admin admin) {
    private static final Comparator<AclBinding> ORDER = Comparator.<AclBinding, ResourceType>comparing(
                    acl -> acl.pattern().resourceType())
            .thenComparing(acl -> acl.pattern().name())
            .thenComparing(acl -> acl.pattern().patternType())
            .thenComparing(acl -> acl.entry().principal())
            .thenComparing(acl -> acl.entry().host())
            .thenComparing(acl -> acl.entry().operation())
            .thenComparing(acl -> acl.entry().permissionType());

    /** What any of the filters matches, in order of resource. */
    List<AclBinding> find(List<AclBindingFilter> filters) {
        var found = new TreeSet<>(ORDER);
        for (AclBindingFilter filter : filters) {
            var request = new DescribeAclsRequestData()
                    .setResourceTypeFilter(filter.patternFilter().resourceType().code())
                    .setResourceNameFilter(filter.patternFilter().name())
                    .setPatternTypeFilter(filter.patternFilter().patternType().code())
                    .setPrincipalFilter(filter.entryFilter().principal())
                    .setHostFilter(filter.entryFilter().host())
                    .setOperation(filter.entryFilter().operation().code())
                    .setPermissionType(filter.entryFilter().permissionType().code());
            var response = admin.client().call(Apis.DESCRIBE_ACLS, request);
            Refusals.check("list the ACLs", response.errorCode(), response.errorMessage());
            for (var resource : response.resources()) {
                var pattern = new ResourcePattern(
                        ResourceType.fromCode(resource.resourceType()),
                        resource.resourceName(),
                        PatternType.fromCode(resource.patternType()));
                for (var acl : resource.acls()) {
                    found.add(new AclBinding(
                            pattern,
                            new AccessControlEntry(
                                    acl.principal(),
                                    acl.host(),
                                    AclOperation.fromCode(acl.operation()),
                                    AclPermissionType.fromCode(acl.permissionType()))));
                }
            }
        }
        return List.copyOf(found);
    }

    void create(List<AclBinding> acls) {
        for (List<AclBinding> batch : Batches.of(acls)) {
            var request = new CreateAclsRequestData();
            for (AclBinding acl : batch) {
                request.creations()
                        .add(new AclCreation()
                                .setResourceType(acl.pattern().resourceType().code())
                                .setResourceName(acl.pattern().name())
                                .setResourcePatternType(
                                        acl.pattern().patternType().code())
                                .setPrincipal(acl.entry().principal())
                                .setHost(acl.entry().host())
                                .setOperation(acl.entry().operation().code())
                                .setPermissionType(acl.entry().permissionType().code()));
            }
            var results = admin.write(
                            Apis.CREATE_ACLS,
                            request,
                            reply -> reply.results().get(0).errorCode())
                    .results();
            for (int i = 0; i < results.size(); i++) {
                Refusals.check(
                        "add " + batch.get(i),
                        results.get(i).errorCode(),
                        results.get(i).errorMessage());
            }
        }
    }

    /** Deletes exactly these, so that none goes that the user has not seen. */
    void delete(List<AclBinding> acls) {
        for (List<AclBinding> batch : Batches.of(acls)) {
            var request = new DeleteAclsRequestData();
            for (AclBinding acl : batch) {
                request.filters()
                        .add(new DeleteAclsFilter()
                                .setResourceTypeFilter(
                                        acl.pattern().resourceType().code())
                                .setResourceNameFilter(acl.pattern().name())
                                .setPatternTypeFilter(
                                        acl.pattern().patternType().code())
                                .setPrincipalFilter(acl.entry().principal())
                                .setHostFilter(acl.entry().host())
                                .setOperation(acl.entry().operation().code())
                                .setPermissionType(acl.entry().permissionType().code()));
            }
            var response = admin.write(
                    Apis.DELETE_ACLS,
                    request,
                    reply -> reply.filterResults().get(0).errorCode());
            for (var result : response.filterResults()) {
                Refusals.check("remove the ACLs", result.errorCode(), result.errorMessage());
                result.matchingAcls()
                        .forEach(acl -> Refusals.check("remove an ACL", acl.errorCode(), acl.errorMessage()));
            }
        }
    }
}
