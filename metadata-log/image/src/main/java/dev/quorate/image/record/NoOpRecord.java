package dev.quorate.image.record;

/** Changes nothing. It shows readers that the log is alive. */
public record NoOpRecord() implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.NO_OP;
    }
}
