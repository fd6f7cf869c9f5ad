package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateAclsResponseData.AclCreationResult;

final class CreateAclsApi extends Api<CreateAclsRequestData, CreateAclsResponseData> {
    CreateAclsApi() {
        super(
                30,
                "CreateAcls",
                new Versions(1, 3, 2),
                Access.CLUSTER_ALTER,
                Trait.FORWARDED_WRITE,
                Trait.WORK_BOUNDED_BY_SIZE);
    }

    @Override
    protected CreateAclsResponseData refuse(CreateAclsRequestData request, Refusal refusal) {
        return new CreateAclsResponseData()
                .setResults(each(
                        request.creations(),
                        creation -> new AclCreationResult()
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())));
    }

    @Override
    protected long countItems(CreateAclsRequestData request) {
        return request.creations().size();
    }
}
