package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;

final class DescribeConfigsApi extends Api<DescribeConfigsRequestData, DescribeConfigsResponseData> {
    DescribeConfigsApi() {
        super(32, "DescribeConfigs", new Versions(1, 4, 4), Access.PER_RESOURCE);
    }

    @Override
    protected DescribeConfigsResponseData refuse(DescribeConfigsRequestData request, Refusal refusal) {
        return new DescribeConfigsResponseData()
                .setResults(each(
                        request.resources(),
                        resource -> new DescribeConfigsResult()
                                .setResourceType(resource.resourceType())
                                .setResourceName(resource.resourceName())
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())));
    }

    @Override
    public long cost(Request<DescribeConfigsRequestData> request, CostModel model) {
        long cost = 0;
        for (var resource : request.data().resources()) {
            cost += model.ofDescribingConfigs(resource.resourceType(), resource.resourceName());
        }
        return cost;
    }
}
