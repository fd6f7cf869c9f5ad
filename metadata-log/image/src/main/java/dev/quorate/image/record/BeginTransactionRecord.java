package dev.quorate.image.record;

import org.jspecify.annotations.Nullable;

/** Opens a transaction: what follows stays invisible until its end. */
public record BeginTransactionRecord(@Nullable String name) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.BEGIN_TRANSACTION;
    }
}
