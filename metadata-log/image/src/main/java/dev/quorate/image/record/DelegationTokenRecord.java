package dev.quorate.image.record;

import java.util.List;

/** Creates or renews a token. Its HMAC is derived from the id and is never stored. */
public record DelegationTokenRecord(
        String tokenId,
        String owner,
        String requester,
        List<String> renewers,
        long issueTimestamp,
        long maxTimestamp,
        long expirationTimestamp)
        implements MetadataRecord {

    @Override
    public RecordType type() {
        return RecordType.DELEGATION_TOKEN;
    }
}
