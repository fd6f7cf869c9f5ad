package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignablePartitionResponse;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignableTopicResponse;

final class AlterPartitionReassignmentsApi
        extends Api<AlterPartitionReassignmentsRequestData, AlterPartitionReassignmentsResponseData> {
    AlterPartitionReassignmentsApi() {
        super(
                45,
                "AlterPartitionReassignments",
                new Versions(0, 1, 0),
                Access.CLUSTER_ALTER,
                Trait.FORWARDED_WRITE,
                Trait.WORK_BOUNDED_BY_SIZE);
    }

    @Override
    protected AlterPartitionReassignmentsResponseData refuse(
            AlterPartitionReassignmentsRequestData request, Refusal refusal) {
        var response = new AlterPartitionReassignmentsResponseData()
                .setErrorCode(refusal.code())
                .setErrorMessage(refusal.nextMessage());
        return response.setResponses(each(
                request.topics(),
                topic -> new ReassignableTopicResponse()
                        .setName(topic.name())
                        .setPartitions(each(
                                topic.partitions(),
                                partition -> new ReassignablePartitionResponse()
                                        .setPartitionIndex(partition.partitionIndex())
                                        .setErrorCode(refusal.code())
                                        .setErrorMessage(refusal.nextMessage())))));
    }

    @Override
    protected long countItems(AlterPartitionReassignmentsRequestData request) {
        return count(request.topics(), topic -> count(topic.partitions(), each -> countReplicas(each.replicas())));
    }
}
