package dev.quorate.broker.serve;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.catalog.feature.MetadataOnly;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.api.Apis;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;

/**
 * Turns producers and consumers away. Clients retry most errors for minutes, and show text only for some, so each
 * answer here is the one that ends the attempt soonest and most clearly.
 */
final class DataApiRefusals {
    private static final String REASON = "This is a Quorate node: it serves metadata and stores no messages."
            + " Produce to and consume from Apache Kafka brokers.";

    /** After an error, librdkafka asks the node that it is connected to again, for ever. Without it, it dials a broker. */
    private static final String ASK_A_BROKER =
            "Only a Kafka broker can answer its request, and the client will ask one.";

    private DataApiRefusals() {}

    static void mount(CachedRoutes routes, Coordinators coordinators) {
        routes.serveBySize(Apis.PRODUCE, DataApiRefusals::produce);
        routes.serveBySize(Apis.FETCH, DataApiRefusals::fetch);
        routes.serveBySize(Apis.FIND_COORDINATOR, (image, call) -> findCoordinator(coordinators, image, call));
        routes.serveBySize(Apis.INIT_PRODUCER_ID, DataApiRefusals::initProducerId);
    }

    private static void produce(MetadataImage image, Call<ProduceRequestData, ProduceResponseData> call) {
        if (call.data().acks() == 0) {
            call.disconnect(REASON);
        } else {
            call.refuse(Errors.POLICY_VIOLATION, REASON);
        }
    }

    /** Clients retry a top-level error without end, but hand a partition's error to the application. */
    private static void fetch(MetadataImage image, Call<FetchRequestData, FetchResponseData> call) {
        var response = new FetchResponseData();
        for (var topic : call.data().topics()) {
            var result = new FetchResponseData.FetchableTopicResponse()
                    .setTopic(topic.topic())
                    .setTopicId(topic.topicId());
            for (var partition : topic.partitions()) {
                result.partitions()
                        .add(new FetchResponseData.PartitionData()
                                .setPartitionIndex(partition.partition())
                                .setErrorCode(Errors.POLICY_VIOLATION.code())
                                .setHighWatermark(-1)
                                .setRecords(MemoryRecords.EMPTY));
            }
            response.responses().add(result);
        }
        call.reply(response);
    }

    private static void findCoordinator(
            Coordinators coordinators,
            MetadataImage image,
            Call<FindCoordinatorRequestData, FindCoordinatorResponseData> call) {
        if (!hasRealBrokers(image)) {
            call.refuse(Errors.POLICY_VIOLATION, REASON);
            return;
        }
        FindCoordinatorResponseData response = coordinators.find(image, call);
        if (response == null) {
            call.disconnect(ASK_A_BROKER);
        } else {
            call.reply(response);
        }
    }

    private static void initProducerId(
            MetadataImage image, Call<InitProducerIdRequestData, InitProducerIdResponseData> call) {
        if (hasRealBrokers(image)) {
            call.disconnect(ASK_A_BROKER);
        } else {
            // This response has no text. An id that can write nowhere takes the producer on to Produce, which has.
            call.reply(new InitProducerIdResponseData().setProducerId(Long.MAX_VALUE));
        }
    }

    /** Then this is an observer used for bootstrapping. */
    private static boolean hasRealBrokers(MetadataImage image) {
        return MetadataOnly.findRealBroker(image.brokers().all()) != null;
    }
}
