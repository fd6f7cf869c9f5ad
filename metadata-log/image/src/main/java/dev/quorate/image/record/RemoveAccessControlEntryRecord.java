package dev.quorate.image.record;

import java.util.UUID;

/** Deletes an ACL. */
public record RemoveAccessControlEntryRecord(UUID id) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.REMOVE_ACCESS_CONTROL_ENTRY;
    }
}
