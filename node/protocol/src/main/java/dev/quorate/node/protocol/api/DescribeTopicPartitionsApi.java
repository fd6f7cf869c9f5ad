package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponseTopic;

final class DescribeTopicPartitionsApi
        extends Api<DescribeTopicPartitionsRequestData, DescribeTopicPartitionsResponseData> {
    DescribeTopicPartitionsApi() {
        super(75, "DescribeTopicPartitions", new Versions(0, 0, 0), Access.PER_RESOURCE);
    }

    @Override
    protected DescribeTopicPartitionsResponseData refuse(DescribeTopicPartitionsRequestData request, Refusal refusal) {
        var results = each(
                request.topics(),
                topic -> new DescribeTopicPartitionsResponseTopic()
                        .setName(topic.name())
                        .setErrorCode(refusal.code()));
        var response = new DescribeTopicPartitionsResponseData();
        fill(response.topics(), results);
        return response;
    }
}
