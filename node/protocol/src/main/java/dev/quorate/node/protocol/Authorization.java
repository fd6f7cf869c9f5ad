package dev.quorate.node.protocol;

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
