package dev.quorate.image.record;

/** Sets or removes one quota. */
public record ClientQuotaRecord(QuotaEntity entity, String key, double value, boolean remove)
        implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.CLIENT_QUOTA;
    }
}
