package dev.quorate.image.record;

/** Forgets a broker. */
public record UnregisterBrokerRecord(int brokerId, long brokerEpoch) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.UNREGISTER_BROKER;
    }
}
