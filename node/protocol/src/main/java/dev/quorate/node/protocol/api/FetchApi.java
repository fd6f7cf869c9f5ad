package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** Raft's replication on a controller's listener, and a consumer's read on a broker's. */
final class FetchApi extends Api<FetchRequestData, FetchResponseData> {
    private static final int FIRST_BY_TOPIC_ID = 13;

    FetchApi() {
        super(
                1,
                "Fetch",
                new Versions(4, 18, 12),
                Access.CLUSTER_ACTION,
                Trait.URGENT,
                Trait.KEEPS_PERMISSION,
                Trait.OPEN_ON_BROKERS,
                Trait.LARGE_REFUSALS);
    }

    @Override
    protected FetchResponseData refuse(FetchRequestData request, Refusal refusal) {
        var response = new FetchResponseData().setErrorCode(refusal.code()).setSessionId(request.sessionId());
        if (refusal.version() < FIRST_BY_TOPIC_ID) {
            response.setResponses(each(
                    request.topics(),
                    topic -> new FetchableTopicResponse()
                            .setTopic(topic.topic())
                            .setPartitions(each(
                                    topic.partitions(),
                                    partition -> new PartitionData()
                                            .setPartitionIndex(partition.partition())
                                            .setErrorCode(refusal.code())
                                            .setHighWatermark(ABSENT)
                                            .setRecords(MemoryRecords.EMPTY)))));
        }
        return response;
    }
}
