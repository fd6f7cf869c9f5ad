package dev.quorate.node.catalog.credential;

import dev.quorate.node.catalog.acl.AclRules;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.Caller;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** Who may make delegation token requests at all. */
public final class TokenAccess {
    /** The first version of the create and describe APIs that tells who asked for a token. */
    public static final short VERSION_WITH_REQUESTER = 3;

    private TokenAccess() {}

    /**
     * The caller must have proved who it is, and not by a token, or tokens could renew themselves for ever. Only a
     * broker sees its client's connection, so it must check this before it forwards.
     */
    public static boolean allows(Request<?> request) {
        Caller caller = request.caller();
        boolean unauthenticated = caller.securityProtocol() == SecurityProtocol.PLAINTEXT
                || (caller.securityProtocol() == SecurityProtocol.SSL
                        && AclRules.nameOf(caller.principal()).equals(AclRules.nameOf(KafkaPrincipal.ANONYMOUS)));
        return !caller.principal().tokenAuthenticated() && (request.isForwarded() || !unauthenticated);
    }
}
