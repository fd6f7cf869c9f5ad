package dev.quorate.image;

import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.BrokerRegistrationChangeRecord.Fencing;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The registered brokers, each as its registration with all later changes folded in. */
public final class Brokers {
    static final Brokers EMPTY = new Brokers(new NodeTable<RegisterBrokerRecord>(HeapBytes::of));

    private final NodeTable<RegisterBrokerRecord> table;

    private Brokers(NodeTable<RegisterBrokerRecord> table) {
        this.table = table;
    }

    public @Nullable RegisterBrokerRecord get(int brokerId) {
        return table.get(brokerId);
    }

    /** Sorted by id. */
    public List<RegisterBrokerRecord> all() {
        return table.values();
    }

    /** Whether the broker is registered, unfenced and not shutting down. */
    public boolean isActive(int brokerId) {
        RegisterBrokerRecord broker = table.get(brokerId);
        return broker != null && broker.isActive();
    }

    Brokers with(RegisterBrokerRecord broker) {
        if (broker.endpoint("") != null) {
            throw new BadRecordException("Broker " + broker.brokerId() + " registers a listener that has no name.");
        }
        return new Brokers(table.with(broker.brokerId(), broker));
    }

    Brokers with(BrokerRegistrationChangeRecord change) {
        RegisterBrokerRecord broker = table.get(change.brokerId());
        if (broker == null) {
            throw new BadRecordException("A record changes broker " + change.brokerId() + ", which is not registered.");
        }
        if (broker.brokerEpoch() != change.brokerEpoch()) {
            throw new BadRecordException("A record changes broker " + change.brokerId() + " at epoch "
                    + change.brokerEpoch() + ", but it is registered at epoch " + broker.brokerEpoch() + ".");
        }
        return with(new RegisterBrokerRecord(
                broker.brokerId(),
                broker.brokerEpoch(),
                broker.incarnationId(),
                broker.endpoints(),
                broker.features(),
                broker.rack(),
                change.fencing() == Fencing.UNCHANGED ? broker.fenced() : change.fencing() == Fencing.FENCE,
                broker.inControlledShutdown() || change.entersControlledShutdown(),
                broker.migratingZkBroker(),
                change.logDirs().isEmpty() ? broker.logDirs() : change.logDirs(),
                change.cordonedLogDirs() == null ? broker.cordonedLogDirs() : change.cordonedLogDirs()));
    }

    Brokers without(int brokerId) {
        return new Brokers(table.without(brokerId));
    }

    long heapBytes() {
        return table.heapBytes();
    }

    void changesTo(Brokers newer, Consumer<Change<RegisterBrokerRecord>> sink) {
        table.changesTo(newer.table, sink);
    }
}
