package dev.quorate.image.record;

/** Fences a broker. Only old logs hold it: controllers write {@link BrokerRegistrationChangeRecord}. */
public record FenceBrokerRecord(int brokerId, long brokerEpoch) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.FENCE_BROKER;
    }
}
