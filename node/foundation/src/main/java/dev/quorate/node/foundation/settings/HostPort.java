package dev.quorate.node.foundation.settings;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An address that is resolved only when it is used. An IPv6 host is held without brackets and printed with them. */
public record HostPort(String host, int port) {
    /**
     * Reads {@code host:port}, {@code [ipv6]:port} or {@code :port}.
     *
     * @param origin the setting or flag that holds the text, for the error message
     */
    public static HostPort parse(String text, String origin) {
        int colon = text.lastIndexOf(':');
        OptionalLong port = colon < 0 ? OptionalLong.empty() : RawSettings.parse(text.substring(colon + 1), 0, 65535);
        String host = text.substring(0, Math.max(colon, 0)).strip();
        if (host.startsWith("[") && host.endsWith("]")) {
            host = host.substring(1, host.length() - 1);
        }
        if (port.isEmpty() || !isHost(host)) {
            throw new SettingsException(origin + " has the address '" + text
                    + "'. Write HOST:PORT, with a port up to 65535 and an IPv6 host in brackets.");
        }
        return new HostPort(host, (int) port.getAsLong());
    }

    /** As {@link #parse}, for an address to connect to: it needs a host, and may start with {@code NAME://}. */
    public static HostPort parseRemote(String text, String origin) {
        int scheme = text.indexOf("://");
        HostPort address = parse(scheme < 0 ? text : text.substring(scheme + 3), origin);
        if (address.host.isEmpty()) {
            throw new SettingsException(origin + " has the address '" + text + "', with no host. Write HOST:PORT.");
        }
        return address;
    }

    /** Whether this means every interface, which can be bound but not connected to. */
    public boolean isWildcard() {
        return host.isEmpty() || host.equals("0.0.0.0") || host.equals("::") || host.equals("0:0:0:0:0:0:0:0");
    }

    private static boolean isHost(String host) {
        for (int i = 0; i < host.length(); i++) {
            char c = host.charAt(i);
            if (c > 'z' || !(Character.isLetterOrDigit(c) || ".-_:%".indexOf(c) >= 0)) {
                return false;
            }
        }
        return true;
    }

    // Written out, because the generated methods cost a cold JVM tens of milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HostPort that && port == that.port && host.equals(that.host);
    }

    @Override
    public int hashCode() {
        return 31 * host.hashCode() + port;
    }

    @Override
    public String toString() {
        return (host.indexOf(':') < 0 ? host : "[" + host + "]") + ":" + port;
    }
}
