package dev.quorate.image.record;

/** Forgets a controller. */
public record UnregisterControllerRecord(int controllerId) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.UNREGISTER_CONTROLLER;
    }
}
