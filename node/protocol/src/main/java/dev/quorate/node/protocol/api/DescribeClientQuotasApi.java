package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;

final class DescribeClientQuotasApi extends Api<DescribeClientQuotasRequestData, DescribeClientQuotasResponseData> {
    DescribeClientQuotasApi() {
        super(48, "DescribeClientQuotas", new Versions(0, 1, 1), Access.CLUSTER_DESCRIBE_CONFIGS);
    }

    @Override
    protected DescribeClientQuotasResponseData refuse(DescribeClientQuotasRequestData request, Refusal refusal) {
        return super.refuse(request, refusal).setEntries(null);
    }
}
