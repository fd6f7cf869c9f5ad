package dev.quorate.node.rpc;

import java.net.InetAddress;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** Who sent a request. For a forwarded one this is the broker's client, not the broker. */
public record Caller(
        KafkaPrincipal principal,
        InetAddress address,
        String listenerName,
        SecurityProtocol securityProtocol,
        String clientId) {}
