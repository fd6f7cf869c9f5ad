package dev.quorate.image.record;

/** Makes the open transaction visible. */
public record EndTransactionRecord() implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.END_TRANSACTION;
    }
}
