package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse;

final class IncrementalAlterConfigsApi
        extends Api<IncrementalAlterConfigsRequestData, IncrementalAlterConfigsResponseData> {
    IncrementalAlterConfigsApi() {
        super(44, "IncrementalAlterConfigs", new Versions(0, 1, 1), Access.PER_RESOURCE, Trait.FORWARDED_WRITE);
    }

    @Override
    protected IncrementalAlterConfigsResponseData refuse(IncrementalAlterConfigsRequestData request, Refusal refusal) {
        return new IncrementalAlterConfigsResponseData()
                .setResponses(each(
                        request.resources(),
                        resource -> new AlterConfigsResourceResponse()
                                .setResourceType(resource.resourceType())
                                .setResourceName(resource.resourceName())
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())));
    }

    @Override
    protected long countItems(IncrementalAlterConfigsRequestData request) {
        return count(request.resources(), resource -> resource.configs().size());
    }

    @Override
    public long cost(Request<IncrementalAlterConfigsRequestData> request, CostModel model) {
        long cost = 0;
        for (var resource : request.data().resources()) {
            cost += model.ofConfigs(resource.resourceType(), resource.resourceName());
            for (var config : resource.configs()) {
                cost += model.ofAlteringKey(resource.resourceType(), resource.resourceName(), config.name());
            }
        }
        return cost;
    }
}
