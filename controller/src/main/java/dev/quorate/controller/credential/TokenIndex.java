package dev.quorate.controller.credential;

import dev.quorate.image.DelegationTokens;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.node.catalog.credential.TokenHmac;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a token by its HMAC, which the log does not hold. It follows the tokens that it is shown by their changes. */
final class TokenIndex {
    private final TokenHmac hmac;
    private final Map<ByteBuffer, String> idsByHmac = new HashMap<>();
    private DelegationTokens indexed = DelegationTokens.EMPTY;

    TokenIndex(TokenHmac hmac) {
        this.hmac = hmac;
    }

    byte[] hmacOf(String tokenId) {
        return hmac.of(tokenId);
    }

    @Nullable
    DelegationTokenRecord find(DelegationTokens tokens, byte[] secret) {
        indexed.changesTo(tokens, change -> {
            String id = change.latest().tokenId();
            if (change.before() == null) {
                idsByHmac.put(ByteBuffer.wrap(hmac.of(id)), id);
            } else if (change.after() == null) {
                idsByHmac.remove(ByteBuffer.wrap(hmac.of(id)));
            }
        });
        indexed = tokens;
        String id = idsByHmac.get(ByteBuffer.wrap(secret));
        return id == null ? null : tokens.get(id);
    }
}
