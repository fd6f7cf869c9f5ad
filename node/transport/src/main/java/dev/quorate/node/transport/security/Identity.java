package dev.quorate.node.transport.security;

import dev.quorate.node.foundation.loop.Clock;
import org.apache.kafka.common.security.auth.KafkaPrincipal;

/**
 * Who a connection's peer has shown itself to be.
 *
 * @param mechanism the SASL mechanism, or empty for none
 * @param expiresAtMs the monotonic time from which the peer must log in again
 */
public record Identity(KafkaPrincipal principal, String mechanism, long expiresAtMs) {
    static final long NEVER = Long.MAX_VALUE;

    public static final Identity ANONYMOUS = new Identity(KafkaPrincipal.ANONYMOUS, "", NEVER);

    public boolean hasExpired() {
        return expiresAtMs != NEVER && Clock.SYSTEM.monotonicMs() > expiresAtMs;
    }
}
