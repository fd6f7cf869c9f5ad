package dev.quorate.node.catalog.acl;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import java.net.InetAddress;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;

/** A request as Kafka's Authorizer interface sees it. */
public record RequestContext(
        String listenerName,
        SecurityProtocol securityProtocol,
        KafkaPrincipal principal,
        InetAddress clientAddress,
        int requestType,
        int requestVersion,
        String clientId,
        int correlationId)
        implements AuthorizableRequestContext {
    private static final int NO_CORRELATION_ID = -1;

    public RequestContext(Caller caller, Api<?, ?> api, short version) {
        this(
                caller.listenerName(),
                caller.securityProtocol(),
                caller.principal(),
                caller.address(),
                api.key(),
                version,
                caller.clientId(),
                NO_CORRELATION_ID);
    }
}
