package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;

final class DeleteAclsApi extends Api<DeleteAclsRequestData, DeleteAclsResponseData> {
    DeleteAclsApi() {
        super(31, "DeleteAcls", new Versions(1, 3, 2), Access.CLUSTER_ALTER, Trait.FORWARDED_WRITE);
    }

    @Override
    protected DeleteAclsResponseData refuse(DeleteAclsRequestData request, Refusal refusal) {
        return new DeleteAclsResponseData()
                .setFilterResults(each(
                        request.filters(),
                        filter -> new DeleteAclsFilterResult()
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())));
    }

    @Override
    protected long countItems(DeleteAclsRequestData request) {
        return request.filters().size();
    }
}
