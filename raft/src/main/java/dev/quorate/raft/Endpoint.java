package dev.quorate.raft;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a node's listener of some name can be reached. An IPv6 host has no brackets. */
public record Endpoint(String listener, String host, int port) {
    /** The endpoint of that listener, or else the first, or null if there is none. */
    public static @Nullable Endpoint choose(List<Endpoint> endpoints, String listener) {
        for (Endpoint endpoint : endpoints) {
            if (endpoint.listener.equalsIgnoreCase(listener)) {
                return endpoint;
            }
        }
        return endpoints.isEmpty() ? null : endpoints.get(0);
    }

    /** Host and port, in a form that parses back. */
    public String address() {
        return (host.indexOf(':') < 0 ? host : "[" + host + "]") + ":" + port;
    }

    // Written out, because the generated methods cost a cold JVM tens of milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Endpoint that
                && port == that.port
                && host.equals(that.host)
                && listener.equals(that.listener);
    }

    @Override
    public int hashCode() {
        return 31 * host.hashCode() + port;
    }
}
