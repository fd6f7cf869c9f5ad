package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;

final class CreatePartitionsApi extends Api<CreatePartitionsRequestData, CreatePartitionsResponseData> {
    CreatePartitionsApi() {
        super(37, "CreatePartitions", new Versions(0, 3, 2), Access.PER_RESOURCE, Trait.FORWARDED_WRITE);
    }

    @Override
    protected CreatePartitionsResponseData refuse(CreatePartitionsRequestData request, Refusal refusal) {
        return new CreatePartitionsResponseData()
                .setResults(each(
                        request.topics(),
                        topic -> new CreatePartitionsTopicResult()
                                .setName(topic.name())
                                .setErrorCode(refusal.code())
                                .setErrorMessage(refusal.nextMessage())));
    }

    @Override
    protected long countItems(CreatePartitionsRequestData request) {
        return count(request.topics(), topic -> count(topic.assignments(), each -> countReplicas(each.brokerIds())));
    }

    @Override
    public long cost(Request<CreatePartitionsRequestData> request, CostModel model) {
        long cost = 0;
        for (var topic : request.data().topics()) {
            cost += model.ofGrowing(topic.name(), topic.count());
        }
        return cost;
    }
}
