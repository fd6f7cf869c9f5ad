package dev.quorate.image.record;

import java.util.UUID;

/** Deletes a topic with its partitions and configs. */
public record RemoveTopicRecord(UUID topicId) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.REMOVE_TOPIC;
    }
}
