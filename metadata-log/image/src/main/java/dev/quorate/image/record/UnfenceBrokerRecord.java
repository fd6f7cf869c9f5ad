package dev.quorate.image.record;

/** Unfences a broker. Only old logs hold it: controllers write {@link BrokerRegistrationChangeRecord}. */
public record UnfenceBrokerRecord(int brokerId, long brokerEpoch) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.UNFENCE_BROKER;
    }
}
