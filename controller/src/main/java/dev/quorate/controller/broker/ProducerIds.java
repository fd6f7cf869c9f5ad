package dev.quorate.controller.broker;

import dev.quorate.controller.partition.BrokerEpochs;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.List;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.message.AllocateProducerIdsRequestData;
import org.apache.kafka.common.message.AllocateProducerIdsResponseData;

/**
 * AllocateProducerIds: hands brokers blocks of ids that no producer has had. The reply waits for the record to commit,
 * so no later controller gives a block out again. Two producers with one id would have messages dropped as duplicates.
 */
public final class ProducerIds {
    private static final int BLOCK_SIZE = 1000;

    private ProducerIds() {}

    public static Decision<AllocateProducerIdsResponseData> allocate(
            Head head, Request<AllocateProducerIdsRequestData> request) {
        AllocateProducerIdsRequestData data = request.data();
        BrokerEpochs.requireCurrent(head.image(), data.brokerId(), data.brokerEpoch());
        long first = head.image().nextProducerId();
        if (first > Long.MAX_VALUE - BLOCK_SIZE) {
            throw new UnknownServerException("The cluster has used up its producer ids.");
        }
        return Decision.of(
                List.of(new ProducerIdsRecord(data.brokerId(), data.brokerEpoch(), first + BLOCK_SIZE)),
                new AllocateProducerIdsResponseData().setProducerIdStart(first).setProducerIdLen(BLOCK_SIZE));
    }
}
