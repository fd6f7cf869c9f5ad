package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;

/** Gives each request its permissions. Safe for any thread. */
@FunctionalInterface
public interface Authorization {
    Authorization NONE = (caller, api, version) -> Permissions.ALL;

    Permissions permissionsOf(Caller caller, Api<?, ?> api, short version);

    /** For the requests of one login on one connection, about which it may remember something. */
    default Authorization forConnection() {
        return this;
    }
}
