package dev.quorate.controller.partition;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.RegisterBrokerRecord;
import org.apache.kafka.common.errors.StaleBrokerEpochException;

/**
 * Keeps a broker's earlier incarnations from acting in its name. A paused process, or a request that was held up in the
 * network, can outlive its successor's registration. Its heartbeat would unfence a broker that has not caught up, and
 * its ISR report would speak for a log that the successor may not have.
 */
public final class BrokerEpochs {
    private BrokerEpochs() {}

    /** The registration of the broker that sent a request. */
    public static RegisterBrokerRecord requireCurrent(MetadataImage image, int brokerId, long epoch) {
        RegisterBrokerRecord broker = image.brokers().get(brokerId);
        if (broker == null) {
            throw new StaleBrokerEpochException("Broker " + brokerId + " is not registered. Restart it.");
        }
        if (broker.brokerEpoch() != epoch) {
            throw new StaleBrokerEpochException("Broker " + brokerId + " is registered with epoch "
                    + broker.brokerEpoch() + ", not " + epoch + ". Make sure that only one process uses this id.");
        }
        return broker;
    }
}
