package dev.quorate.controller.acl;

import dev.quorate.controller.decision.Command;
import dev.quorate.controller.decision.RecordLimit;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RemoveAccessControlEntryRecord;
import dev.quorate.node.catalog.acl.AclFilter;
import dev.quorate.node.catalog.acl.AclSearch;
import dev.quorate.node.catalog.acl.Authorizers;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.protocol.AnswerBudget;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData.DeleteAclsFilter;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsMatchingAcl;
import org.apache.kafka.common.protocol.Errors;

/** Deletes the ACLs that filters match. One that several filters match is listed under each, and deleted once. */
public final class DeleteAcls implements Command<DeleteAclsRequestData, DeleteAclsResponseData> {
    /** Bounds the reply, which overlapping filters could otherwise multiply without end. */
    static final int MAX_LISTED = 10 * RecordLimit.MAX_RECORDS;

    private final AuthorizerSettings settings;

    public DeleteAcls(AuthorizerSettings settings) {
        this.settings = settings;
    }

    @Override
    public Decision<DeleteAclsResponseData> decide(Head head, Request<DeleteAclsRequestData> request) {
        Authorizers.requireOne(settings);
        Set<UUID> doomed = new LinkedHashSet<>();
        DeleteAclsResponseData response = new DeleteAclsResponseData();
        var budget = new AnswerBudget();
        int listed = 0;
        List<AclFilter> filters = filtersOf(request.data());
        var search = new AclSearch(head.image().acls(), filters);
        for (AclFilter filter : filters) {
            DeleteAclsFilterResult result = delete(filter, search, doomed);
            response.filterResults().add(result);
            for (DeleteAclsMatchingAcl acl : result.matchingAcls()) {
                budget.spend(1);
                budget.spendOnText(acl.resourceName());
                budget.spendOnText(acl.principal());
                budget.spendOnText(acl.host());
            }
            listed += result.matchingAcls().size();
            if (listed > MAX_LISTED) {
                throw new InvalidRequestException("The filters overlap so much that the reply would list more than "
                        + MAX_LISTED + " ACLs. Nothing was changed. Send fewer filters.");
            }
        }
        List<MetadataRecord> records = new ArrayList<>(doomed.size());
        for (UUID id : doomed) {
            records.add(new RemoveAccessControlEntryRecord(id));
        }
        return Decision.of(records, response);
    }

    private static DeleteAclsFilterResult delete(AclFilter filter, AclSearch search, Set<UUID> doomed) {
        if (filter.isUnknown()) {
            return failure(
                    new InvalidRequestException(
                            "The filter has a resource type, pattern type, operation or permission that this release does not know."));
        }
        DeleteAclsFilterResult result = new DeleteAclsFilterResult();
        search.forEachMatch(filter, entry -> {
            if (doomed.add(entry.id()) && doomed.size() > RecordLimit.MAX_RECORDS) {
                throw new InvalidRequestException("The filters match more than " + RecordLimit.MAX_RECORDS
                        + " ACLs. Nothing was changed. Narrow them.");
            }
            result.matchingAcls().add(listing(entry.acl()));
        });
        return result;
    }

    static List<AclFilter> filtersOf(DeleteAclsRequestData request) {
        List<AclFilter> filters = new ArrayList<>(request.filters().size());
        for (DeleteAclsFilter filter : request.filters()) {
            filters.add(AclFilter.of(filter));
        }
        return filters;
    }

    static DeleteAclsFilterResult failure(ApiException fault) {
        return new DeleteAclsFilterResult()
                .setErrorCode(Errors.forException(fault).code())
                .setErrorMessage(fault.getMessage());
    }

    static DeleteAclsMatchingAcl listing(Acl acl) {
        return new DeleteAclsMatchingAcl()
                .setErrorMessage(null)
                .setResourceType(acl.resourceType())
                .setResourceName(acl.resourceName())
                .setPatternType(acl.patternType())
                .setPrincipal(acl.principal())
                .setHost(acl.host())
                .setOperation(acl.operation())
                .setPermissionType(acl.permissionType());
    }
}
