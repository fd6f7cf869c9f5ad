package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;

final class ListOffsetsApi extends Api<ListOffsetsRequestData, ListOffsetsResponseData> {
    ListOffsetsApi() {
        super(2, "ListOffsets", new Versions(1, 11, 6), Access.PER_RESOURCE);
    }

    @Override
    protected ListOffsetsResponseData refuse(ListOffsetsRequestData request, Refusal refusal) {
        return new ListOffsetsResponseData()
                .setTopics(each(
                        request.topics(),
                        topic -> new ListOffsetsTopicResponse()
                                .setName(topic.name())
                                .setPartitions(each(
                                        topic.partitions(),
                                        partition -> new ListOffsetsPartitionResponse()
                                                .setPartitionIndex(partition.partitionIndex())
                                                .setErrorCode(refusal.code())))));
    }
}
