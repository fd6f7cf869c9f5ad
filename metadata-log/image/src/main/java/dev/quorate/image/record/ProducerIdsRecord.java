package dev.quorate.image.record;

/** Hands a block of producer ids to a broker. The record holds the first id after the block. */
public record ProducerIdsRecord(int brokerId, long brokerEpoch, long nextProducerId) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.PRODUCER_IDS;
    }
}
