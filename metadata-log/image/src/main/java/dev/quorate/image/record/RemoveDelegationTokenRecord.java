package dev.quorate.image.record;

/** Deletes a token. */
public record RemoveDelegationTokenRecord(String tokenId) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.REMOVE_DELEGATION_TOKEN;
    }
}
