package dev.quorate.image.record;

/** Deletes a user's credential for one SCRAM mechanism. */
public record RemoveUserScramCredentialRecord(String name, byte mechanism) implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.REMOVE_USER_SCRAM_CREDENTIAL;
    }
}
