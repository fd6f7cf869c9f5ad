package dev.quorate.controller.acl;

import dev.quorate.image.record.Acl;
import dev.quorate.node.catalog.acl.AclBindings;
import dev.quorate.node.catalog.acl.PluginSession;
import dev.quorate.node.protocol.Call;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsMatchingAcl;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.server.authorizer.AclCreateResult;
import org.apache.kafka.server.authorizer.AclDeleteResult;
import org.apache.kafka.server.authorizer.AclDeleteResult.AclBindingDeleteResult;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands ACL writes to an Authorizer plug-in, which stores them its own way. Nothing enters the log. */
public final class PluginAclWrites {
    private static final Logger LOG = LoggerFactory.getLogger(PluginAclWrites.class);

    /** A plug-in that never answers must not hold the caller's connection for ever. */
    private static final long TIMEOUT_MINUTES = 5;

    private PluginAclWrites() {}

    public static void create(Call<CreateAclsRequestData, CreateAclsResponseData> call) {
        CreateAclsRequestData data = call.data();
        answer(call, () -> {
            List<Acl> acls = CreateAcls.aclsOf(data);
            List<Acl> valid = acls.stream()
                    .filter(acl -> CreateAcls.resourceFault(acl) == null)
                    .toList();
            return PluginSession.of(call).create(valid).thenApply(results -> created(acls, results.iterator()));
        });
    }

    public static void delete(Call<DeleteAclsRequestData, DeleteAclsResponseData> call) {
        DeleteAclsRequestData data = call.data();
        answer(
                call,
                () -> PluginSession.of(call)
                        .delete(DeleteAcls.filtersOf(data))
                        .thenApply(results -> new DeleteAclsResponseData()
                                .setFilterResults(results.stream()
                                        .map(PluginAclWrites::deleted)
                                        .toList())));
    }

    private static CreateAclsResponseData created(List<Acl> acls, Iterator<AclCreateResult> resultsOfValid) {
        CreateAclsResponseData response = new CreateAclsResponseData();
        for (Acl acl : acls) {
            ApiException fault = CreateAcls.resourceFault(acl);
            response.results()
                    .add(CreateAcls.result(
                            fault != null
                                    ? fault
                                    : resultsOfValid.next().exception().orElse(null)));
        }
        return response;
    }

    private static DeleteAclsFilterResult deleted(AclDeleteResult outcome) {
        DeleteAclsFilterResult result =
                outcome.exception().map(DeleteAcls::failure).orElseGet(DeleteAclsFilterResult::new);
        for (AclBindingDeleteResult match : outcome.aclBindingDeleteResults()) {
            DeleteAclsMatchingAcl listing = DeleteAcls.listing(AclBindings.fromKafka(match.aclBinding()));
            match.exception()
                    .ifPresent(fault -> listing.setErrorCode(
                                    Errors.forException(fault).code())
                            .setErrorMessage(fault.getMessage()));
            result.matchingAcls().add(listing);
        }
        return result;
    }

    private static <R extends ApiMessage> void answer(Call<?, R> call, Supplier<CompletableFuture<R>> work) {
        CompletableFuture.completedFuture(work)
                .thenCompose(Supplier::get)
                .orTimeout(TIMEOUT_MINUTES, TimeUnit.MINUTES)
                .whenComplete((response, failure) -> {
                    if (failure == null) {
                        call.reply(response);
                    } else {
                        refuse(call, Errors.maybeUnwrapException(failure));
                    }
                });
    }

    private static void refuse(Call<?, ?> call, Throwable failure) {
        if (failure instanceof ApiException) {
            call.refuse(Errors.forException(failure), failure.getMessage());
        } else if (failure instanceof TimeoutException) {
            call.refuse(
                    Errors.REQUEST_TIMED_OUT,
                    "The authorizer plug-in did not answer. List the ACLs to see what it did.");
        } else {
            LOG.warn("The authorizer plug-in failed in {}.", call.api().name(), failure);
            call.refuse(
                    Errors.UNKNOWN_SERVER_ERROR, "The authorizer plug-in failed. The controller's log has the cause.");
        }
    }
}
