package dev.quorate.raft;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a node's listener of some name can be reached. An IPv6 host has no brackets.
 *
 * @param pin null, but for one of the several IP addresses of a bootstrap name. Certificates must still name the host.
 */
public record Endpoint(
        String listener, String host, int port, @Nullable String pin) {
    public Endpoint(String listener, String host, int port) {
        this(listener, host, port, null);
    }

    /** The endpoint of that listener, or else the first, or null if there is none. */
    public static @Nullable Endpoint choose(List<Endpoint> endpoints, String listener) {
        for (Endpoint endpoint : endpoints) {
            if (endpoint.listener.equalsIgnoreCase(listener)) {
                return endpoint;
            }
        }
        return endpoints.isEmpty() ? null : endpoints.get(0);
    }

    /** Whether a name's IP addresses are one node's: one, or one of each family as localhost has. */
    public static boolean areOneNode(List<String> addresses) {
        return addresses.size() == 1
                || (addresses.size() == 2
                        && addresses.get(0).contains(":") != addresses.get(1).contains(":"));
    }

    /** Host and port, in a form that parses back. Of a pinned endpoint, the IP address and the port. */
    public String address() {
        String where = pin == null ? host : pin;
        return (where.indexOf(':') < 0 ? where : "[" + where + "]") + ":" + port;
    }

    public Endpoint pinnedTo(String ipAddress) {
        return new Endpoint(listener, host, port, ipAddress);
    }

    public Endpoint unpinned() {
        return new Endpoint(listener, host, port);
    }

    // Written out, because the generated methods cost a cold JVM tens of milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Endpoint that
                && port == that.port
                && host.equals(that.host)
                && listener.equals(that.listener)
                && Objects.equals(pin, that.pin);
    }

    @Override
    public int hashCode() {
        return 31 * host.hashCode() + port;
    }
}
