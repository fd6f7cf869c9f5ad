package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;

final class DeleteTopicsApi extends Api<DeleteTopicsRequestData, DeleteTopicsResponseData> {
    DeleteTopicsApi() {
        super(20, "DeleteTopics", new Versions(1, 6, 4), Access.PER_RESOURCE, Trait.FORWARDED_WRITE);
    }

    @Override
    protected DeleteTopicsResponseData refuse(DeleteTopicsRequestData request, Refusal refusal) {
        var results = each(request.topicNames(), name -> failed(refusal).setName(name));
        results.addAll(each(
                request.topics(), topic -> failed(refusal).setName(topic.name()).setTopicId(topic.topicId())));
        var response = new DeleteTopicsResponseData();
        fill(response.responses(), results);
        return response;
    }

    @Override
    protected long countItems(DeleteTopicsRequestData request) {
        return request.topics().size() + (long) request.topicNames().size();
    }

    @Override
    public long cost(Request<DeleteTopicsRequestData> request, CostModel model) {
        long cost = 0;
        for (String name : request.data().topicNames()) {
            cost += model.ofDeleting(name, Uuid.ZERO_UUID);
        }
        for (var topic : request.data().topics()) {
            cost += model.ofDeleting(topic.name(), topic.topicId());
        }
        return cost;
    }

    private static DeletableTopicResult failed(Refusal refusal) {
        return new DeletableTopicResult().setErrorCode(refusal.code()).setErrorMessage(refusal.nextMessage());
    }
}
