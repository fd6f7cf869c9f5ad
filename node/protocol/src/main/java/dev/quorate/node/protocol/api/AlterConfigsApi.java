package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.AlterConfigsResponseData.AlterConfigsResourceResponse;

final class AlterConfigsApi extends Api<AlterConfigsRequestData, AlterConfigsResponseData> {
    AlterConfigsApi() {
        super(33, "AlterConfigs", new Versions(0, 2, 2), Access.PER_RESOURCE, Trait.FORWARDED_WRITE);
    }

    @Override
    protected AlterConfigsResponseData refuse(AlterConfigsRequestData request, Refusal refusal) {
        return new AlterConfigsResponseData()
                .setResponses(each(
                        request.resources(),
                        resource -> new AlterConfigsResourceResponse()
                                .setResourceType(resource.resourceType())
                                .setResourceName(resource.resourceName())
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())));
    }

    @Override
    protected long countItems(AlterConfigsRequestData request) {
        return count(request.resources(), resource -> resource.configs().size());
    }

    @Override
    public long cost(Request<AlterConfigsRequestData> request, CostModel model) {
        long cost = 0;
        for (var resource : request.data().resources()) {
            cost += model.ofConfigs(resource.resourceType(), resource.resourceName())
                    + model.ofAlteringKey(resource.resourceType(), resource.resourceName(), null);
        }
        return cost;
    }
}
