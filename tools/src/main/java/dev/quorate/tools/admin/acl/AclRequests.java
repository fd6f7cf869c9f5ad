package dev.quorate.tools.admin.acl;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.Batches;
import dev.quorate.tools.client.Refusals;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateAclsResponseData.AclCreationResult;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.requests.CreateAclsRequest;
import org.apache.kafka.common.requests.DeleteAclsRequest;
import org.apache.kafka.common.requests.DescribeAclsResponse;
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
            found.addAll(DescribeAclsResponse.aclBindings(response.resources()));
        }
        return List.copyOf(found);
    }

    void create(List<AclBinding> acls) {
        for (List<AclBinding> batch : Batches.of(acls)) {
            var request = new CreateAclsRequestData();
            batch.forEach(acl -> request.creations().add(CreateAclsRequest.aclCreation(acl)));
            var results = admin.writeItems(
                    Apis.CREATE_ACLS, request, CreateAclsResponseData::results, AclCreationResult::errorCode);
            for (int i = 0; i < results.size(); i++) {
                AclCreationResult result = results.get(i);
                Refusals.check("add " + batch.get(i), result.errorCode(), result.errorMessage());
            }
        }
    }

    /** Deletes exactly these, so that none goes that the user has not seen. */
    void delete(List<AclBinding> acls) {
        for (List<AclBinding> batch : Batches.of(acls)) {
            var request = new DeleteAclsRequestData();
            batch.forEach(acl -> request.filters().add(DeleteAclsRequest.deleteAclsFilter(acl.toFilter())));
            var results = admin.writeItems(
                    Apis.DELETE_ACLS,
                    request,
                    DeleteAclsResponseData::filterResults,
                    DeleteAclsFilterResult::errorCode);
            for (var result : results) {
                Refusals.check("remove the ACLs", result.errorCode(), result.errorMessage());
                result.matchingAcls()
                        .forEach(acl -> Refusals.check("remove an ACL", acl.errorCode(), acl.errorMessage()));
            }
        }
    }
}
