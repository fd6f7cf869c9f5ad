package dev.quorate.node.protocol.leader;

import org.jspecify.annotations.Nullable;

/** The quorum's leader, as far as this node knows, and where it listens. */
public record ActiveController(int id, int epoch, String host, int port) {
    /** As {@code equals}, whose generated form costs a cold JVM tens of milliseconds to link. */
    public boolean isSameAs(@Nullable ActiveController other) {
        return other != null && id == other.id && epoch == other.epoch && port == other.port && host.equals(other.host);
    }
}
