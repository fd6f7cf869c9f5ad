package dev.quorate.controller.broker;

import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.role.Meters;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Makes the record that fences a broker, so that the log, the history and the metrics all give the same cause. */
public final class Fencings {
    private static final Logger LOG = LoggerFactory.getLogger(Fencings.class);

    private final Meters meters;

    public Fencings(Meters meters) {
        this.meters = meters;
    }

    MetadataRecord fence(RegisterBrokerRecord broker, FenceCause cause, String detail) {
        boolean planned = cause == FenceCause.SHUTDOWN || cause == FenceCause.OWN_REQUEST;
        LOG.atLevel(planned ? Level.INFO : Level.WARN)
                .log("Fencing broker {}: {}{}", broker.brokerId(), cause.description(), detail);
        meters.fencings().merge(cause, 1L, Long::sum);
        return BrokerRegistrationChangeRecord.fence(broker.brokerId(), broker.brokerEpoch(), cause);
    }
}
