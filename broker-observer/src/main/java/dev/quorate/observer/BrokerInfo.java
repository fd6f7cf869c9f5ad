package dev.quorate.observer;

import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/**
 * A registered broker.
 *
 * @param id its {@code node.id}
 * @param epoch rises each time that it starts
 * @param rack its {@code broker.rack}
 * @param addresses one for each listener
 * @param fenced whether the controller counts it as down
 * @param stopping whether it has asked to hand over its partitions
 */
public record BrokerInfo(
        int id, long epoch, Optional<String> rack, List<Address> addresses, boolean fenced, boolean stopping) {
    /** Returns whether it may lead partitions and join an ISR. */
    public boolean isActive() {
        return !fenced && !stopping;
    }

    static BrokerInfo of(RegisterBrokerRecord record) {
        var addresses = new ArrayList<Address>();
        for (Endpoint endpoint : record.endpoints()) {
            String protocol = String.valueOf(SecurityProtocol.forId(endpoint.securityProtocol()));
            addresses.add(new Address(endpoint.listener(), endpoint.host(), endpoint.port(), protocol));
        }
        return new BrokerInfo(
                record.brokerId(),
                record.brokerEpoch(),
                Optional.ofNullable(record.rack()),
                List.copyOf(addresses),
                record.fenced(),
                record.inControlledShutdown());
    }
}
