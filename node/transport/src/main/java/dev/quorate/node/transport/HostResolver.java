package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.SettingsException;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns host names into addresses, never on an event loop. */
final class HostResolver {
    private static final Logger LOG = LoggerFactory.getLogger(HostResolver.class);
    private static final Duration BIND_PATIENCE = Duration.ofMinutes(5);
    private static final Duration BIND_RETRY = Duration.ofMillis(200);

    private HostResolver() {}

    /** Null unless the host is an IP address, which needs no look-up. */
    static @Nullable InetAddress literal(String host) {
        return NetUtil.createInetAddressFromIpAddressString(host);
    }

    /** Waits for the name, since a container's own name often appears a little after the container does. */
    static InetSocketAddress toBind(HostPort address) {
        if (address.host().isEmpty()) {
            return new InetSocketAddress(address.port());
        }
        long deadline = Clock.SYSTEM.monotonicMs() + BIND_PATIENCE.toMillis();
        for (int attempt = 0; ; attempt++) {
            var resolved = new InetSocketAddress(address.host(), address.port());
            if (!resolved.isUnresolved()) {
                return resolved;
            }
            if (Clock.SYSTEM.monotonicMs() > deadline || Thread.currentThread().isInterrupted()) {
                throw new SettingsException("The host " + address.host()
                        + " in listeners does not resolve. Correct it, or leave it empty to listen on every address.");
            }
            if (attempt == 0) {
                LOG.warn(
                        "The host {} in listeners does not resolve. Trying again for up to {} minutes.",
                        address.host(),
                        BIND_PATIENCE.toMinutes());
            }
            LockSupport.parkNanos(BIND_RETRY.toNanos());
        }
    }
}
