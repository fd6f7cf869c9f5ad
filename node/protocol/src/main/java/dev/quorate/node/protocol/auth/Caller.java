package dev.quorate.node.protocol.auth;

import java.net.InetAddress;
import java.util.List;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** Who sent a request. For a forwarded one this is the broker's client, not the broker. */
public record Caller(
        KafkaPrincipal principal,
        InetAddress address,
        String listenerName,
        SecurityProtocol securityProtocol,
        String clientId) {

    /**
     * Whose time a request uses, as a path in a {@link dev.quorate.node.foundation.loop.FairQueue}. What a client can choose most
     * freely comes last, and connections do not count at all. A client's requests of different kinds take turns, since on
     * a listener without logins the tools of one host may all look alike.
     */
    public List<Object> share(int kind) {
        return List.of(principal.getName(), address, kind, clientId);
    }
}
