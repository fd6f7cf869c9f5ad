package dev.quorate.image.record;

/** Empties the eligible leader replicas of one topic's partitions, or of all if the name is empty. */
public record ClearElrRecord(String topicName) implements MetadataRecord {
    public static final String ALL_TOPICS = "";

    @Override
    public RecordType type() {
        return RecordType.CLEAR_ELR;
    }
}
