package dev.quorate.node.foundation.settings;

import java.util.Optional;

/** Delegation tokens, which are off unless there is a secret key. */
public record TokenSettings(
        Optional<String> secretKey, long maxLifetimeMs, long expiryTimeMs, long expiryCheckIntervalMs) {
    static TokenSettings read(RawSettings raw) {
        return new TokenSettings(
                raw.text("delegation.token.secret.key"),
                raw.longValue("delegation.token.max.lifetime.ms", 604_800_000, 1),
                raw.longValue("delegation.token.expiry.time.ms", 86_400_000, 1),
                raw.longValue("delegation.token.expiry.check.interval.ms", 3_600_000, 1));
    }

    @Override
    public String toString() {
        return secretKey.isPresent() ? "tokens on" : "tokens off";
    }
}
