package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;

final class CreateTopicsApi extends Api<CreateTopicsRequestData, CreateTopicsResponseData> {
    CreateTopicsApi() {
        super(19, "CreateTopics", new Versions(2, 7, 5), Access.PER_RESOURCE, Trait.FORWARDED_WRITE);
    }

    @Override
    protected CreateTopicsResponseData refuse(CreateTopicsRequestData request, Refusal refusal) {
        var results = each(
                request.topics(),
                topic -> new CreatableTopicResult()
                        .setName(topic.name())
                        .setErrorCode(refusal.code())
                        .setErrorMessage(refusal.nextMessage()));
        var response = new CreateTopicsResponseData();
        fill(response.topics(), results);
        return response;
    }

    @Override
    protected long countItems(CreateTopicsRequestData request) {
        return count(
                request.topics(),
                topic -> topic.configs().size() + count(topic.assignments(), each -> countReplicas(each.brokerIds())));
    }

    @Override
    public long cost(Request<CreateTopicsRequestData> request, CostModel model) {
        long cost = 0;
        for (var topic : request.data().topics()) {
            cost += model.ofCreating(
                    topic.assignments().isEmpty() ? topic.numPartitions() : 0, topic.replicationFactor());
        }
        return cost;
    }
}
