package dev.quorate.node.transport.security;

import org.apache.kafka.common.security.auth.SecurityProtocol;

/** What each security protocol is made of. */
public final class SecurityProtocols {
    private SecurityProtocols() {}

    static boolean usesTls(SecurityProtocol protocol) {
        return protocol == SecurityProtocol.SSL || protocol == SecurityProtocol.SASL_SSL;
    }

    public static boolean usesSasl(SecurityProtocol protocol) {
        return protocol == SecurityProtocol.SASL_PLAINTEXT || protocol == SecurityProtocol.SASL_SSL;
    }
}
