package dev.quorate.node.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponseTopic;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.FindCoordinatorResponseData.Coordinator;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** Refusals of the APIs that producers and consumers use. */
final class ClientRefusals {
    private static final int UNKNOWN = -1;
    private static final int FIRST_FETCH_BY_TOPIC_ID = 13;
    private static final int FIRST_BATCHED_FIND_COORDINATOR = 4;

    private final Refusal refusal;
    private final short code;

    ClientRefusals(Refusal refusal) {
        this.refusal = refusal;
        this.code = refusal.code();
    }

    ApiMessage of(String apiName, ApiMessage request) {
        return switch (apiName) {
            case "Metadata" -> refuse((MetadataRequestData) request);
            case "DescribeTopicPartitions" -> refuse((DescribeTopicPartitionsRequestData) request);
            case "Fetch" -> refuse((FetchRequestData) request);
            case "Produce" -> refuse((ProduceRequestData) request);
            case "ListOffsets" -> refuse((ListOffsetsRequestData) request);
            case "FindCoordinator" -> refuse((FindCoordinatorRequestData) request);
            default -> throw new IllegalArgumentException("No refusal is defined for " + apiName);
        };
    }

    private ApiMessage refuse(MetadataRequestData request) {
        var response = new MetadataResponseData().setErrorCode(code);
        List<MetadataResponseTopic> results = new ArrayList<>();
        if (request.topics() != null) {
            for (var topic : request.topics()) {
                results.add(new MetadataResponseTopic()
                        .setName(Objects.requireNonNullElse(topic.name(), ""))
                        .setTopicId(topic.topicId())
                        .setErrorCode(code));
            }
        }
        KeyedLists.fill(response.topics(), results);
        return response;
    }

    private ApiMessage refuse(DescribeTopicPartitionsRequestData request) {
        var response = new DescribeTopicPartitionsResponseData();
        List<DescribeTopicPartitionsResponseTopic> results = new ArrayList<>();
        for (var topic : request.topics()) {
            results.add(new DescribeTopicPartitionsResponseTopic()
                    .setName(topic.name())
                    .setErrorCode(code));
        }
        KeyedLists.fill(response.topics(), results);
        return response;
    }

    private ApiMessage refuse(FetchRequestData request) {
        var response = new FetchResponseData().setErrorCode(code).setSessionId(request.sessionId());
        if (refusal.version() < FIRST_FETCH_BY_TOPIC_ID) {
            for (var topic : request.topics()) {
                var result = new FetchableTopicResponse().setTopic(topic.topic());
                for (var partition : topic.partitions()) {
                    result.partitions()
                            .add(new PartitionData()
                                    .setPartitionIndex(partition.partition())
                                    .setErrorCode(code)
                                    .setHighWatermark(UNKNOWN)
                                    .setRecords(MemoryRecords.EMPTY));
                }
                response.responses().add(result);
            }
        }
        return response;
    }

    private ApiMessage refuse(ProduceRequestData request) {
        var response = new ProduceResponseData();
        List<TopicProduceResponse> results = new ArrayList<>();
        for (var topic : request.topicData()) {
            var result = new TopicProduceResponse().setName(topic.name()).setTopicId(topic.topicId());
            for (var partition : topic.partitionData()) {
                result.partitionResponses()
                        .add(new PartitionProduceResponse()
                                .setIndex(partition.index())
                                .setBaseOffset(UNKNOWN)
                                .setErrorCode(code)
                                .setErrorMessage(refusal.nextMessage()));
            }
            results.add(result);
        }
        KeyedLists.fill(response.responses(), results);
        return response;
    }

    private ApiMessage refuse(ListOffsetsRequestData request) {
        var response = new ListOffsetsResponseData();
        for (var topic : request.topics()) {
            var result = new ListOffsetsTopicResponse().setName(topic.name());
            for (var partition : topic.partitions()) {
                result.partitions()
                        .add(new ListOffsetsPartitionResponse()
                                .setPartitionIndex(partition.partitionIndex())
                                .setErrorCode(code));
            }
            response.topics().add(result);
        }
        return response;
    }

    private ApiMessage refuse(FindCoordinatorRequestData request) {
        var response = new FindCoordinatorResponseData();
        if (refusal.version() < FIRST_BATCHED_FIND_COORDINATOR) {
            return response.setNodeId(UNKNOWN)
                    .setPort(UNKNOWN)
                    .setErrorCode(code)
                    .setErrorMessage(refusal.nextMessage());
        }
        for (String key : request.coordinatorKeys()) {
            response.coordinators()
                    .add(new Coordinator()
                            .setKey(key)
                            .setNodeId(UNKNOWN)
                            .setPort(UNKNOWN)
                            .setErrorCode(code)
                            .setErrorMessage(refusal.nextMessage()));
        }
        return response;
    }
}
