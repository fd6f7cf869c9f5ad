package dev.quorate.image.record;

import java.util.UUID;

/** Creates a topic. Its partitions follow. */
public record TopicRecord(String name, UUID topicId) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.TOPIC;
    }
}
