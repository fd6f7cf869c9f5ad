package dev.quorate.node.catalog.config;

import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import java.net.InetAddress;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** A request as a decision or a query sees it. */
public record Asking<Q>(Q data, short version, Caller caller, Permissions permissions) implements Request<Q> {
    /** At the newest version, by a caller who may do anything. */
    public static <Q extends ApiMessage> Asking<Q> of(Q data) {
        return new Asking<>(data, data.highestSupportedVersion(), caller("admin", "tool"), Permissions.ALL);
    }

    public Asking<Q> atVersion(int other) {
        return new Asking<>(data, (short) other, caller, permissions);
    }

    public Asking<Q> by(String user, String clientId) {
        return new Asking<>(data, version, caller(user, clientId), permissions);
    }

    /** Allowed everything on the resources with these names, and nothing else. */
    public Asking<Q> allowedOnly(String... names) {
        return new Asking<>(data, version, caller, new Permissions() {
            @Override
            public boolean allows(AclOperation operation, ResourceType type, String name) {
                return List.of(names).contains(name);
            }

            @Override
            public boolean allowsSilently(AclOperation operation, ResourceType type, String name) {
                return allows(operation, type, name);
            }
        });
    }

    private static Caller caller(String user, String clientId) {
        return new Caller(
                new KafkaPrincipal("User", user),
                InetAddress.getLoopbackAddress(),
                "CONTROLLER",
                SecurityProtocol.PLAINTEXT,
                clientId);
    }
}
