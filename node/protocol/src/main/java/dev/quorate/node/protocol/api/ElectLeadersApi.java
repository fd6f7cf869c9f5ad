package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.ElectLeadersResponseData.PartitionResult;
import org.apache.kafka.common.message.ElectLeadersResponseData.ReplicaElectionResult;

final class ElectLeadersApi extends Api<ElectLeadersRequestData, ElectLeadersResponseData> {
    ElectLeadersApi() {
        super(
                43,
                "ElectLeaders",
                new Versions(0, 2, 2),
                Access.CLUSTER_ALTER,
                Trait.FORWARDED_WRITE,
                Trait.TAKES_STEPS,
                Trait.STOPS_WITH_CALLER,
                Trait.ADMITTED_WHEN_FULL);
    }

    @Override
    protected ElectLeadersResponseData refuse(ElectLeadersRequestData request, Refusal refusal) {
        var results = each(
                request.topicPartitions(),
                topic -> new ReplicaElectionResult()
                        .setTopic(topic.topic())
                        .setPartitionResult(each(
                                topic.partitions(),
                                partition -> new PartitionResult()
                                        .setPartitionId(partition)
                                        .setErrorCode(refusal.code())
                                        .setErrorMessage(refusal.nextMessage()))));
        var response = new ElectLeadersResponseData().setReplicaElectionResults(results);
        return refusal.version() == 0 ? response : response.setErrorCode(refusal.code());
    }

    @Override
    protected long countItems(ElectLeadersRequestData request) {
        return count(request.topicPartitions(), topic -> topic.partitions().size());
    }

    /** Tools name every partition in an election, of which few may need one. */
    @Override
    protected int maxItems() {
        return 100_000;
    }
}
