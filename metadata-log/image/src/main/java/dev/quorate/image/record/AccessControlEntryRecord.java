package dev.quorate.image.record;

import java.util.UUID;

/** Creates an ACL. */
public record AccessControlEntryRecord(UUID id, Acl acl) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.ACCESS_CONTROL_ENTRY;
    }
}
