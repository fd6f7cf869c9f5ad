package dev.quorate.image.record;

import org.jspecify.annotations.Nullable;

/** Discards the open transaction. */
public record AbortTransactionRecord(@Nullable String reason) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.ABORT_TRANSACTION;
    }
}
