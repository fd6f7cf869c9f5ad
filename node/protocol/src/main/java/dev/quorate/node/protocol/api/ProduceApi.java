package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;

final class ProduceApi extends Api<ProduceRequestData, ProduceResponseData> {
    ProduceApi() {
        super(0, "Produce", new Versions(3, 13, 9), Access.ANYONE, Trait.LARGE_REFUSALS);
    }

    @Override
    protected ProduceResponseData refuse(ProduceRequestData request, Refusal refusal) {
        var results = each(
                request.topicData(),
                topic -> new TopicProduceResponse()
                        .setName(topic.name())
                        .setTopicId(topic.topicId())
                        .setPartitionResponses(each(
                                topic.partitionData(),
                                partition -> new PartitionProduceResponse()
                                        .setIndex(partition.index())
                                        .setBaseOffset(ABSENT)
                                        .setErrorCode(refusal.code())
                                        .setErrorMessage(refusal.nextMessage()))));
        var response = new ProduceResponseData();
        fill(response.responses(), results);
        return response;
    }
}
