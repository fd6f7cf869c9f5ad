package dev.quorate.image.record;

/** Finalizes a feature at a level. Level 0 turns it off. */
public record FeatureLevelRecord(String name, short featureLevel) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.FEATURE_LEVEL;
    }
}
