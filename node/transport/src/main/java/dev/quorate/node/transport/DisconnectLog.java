package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.SettingsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says why connections were closed, at a rate that a peer cannot turn into a flood. */
final class DisconnectLog {
    private static final Logger LOG = LoggerFactory.getLogger(DisconnectLog.class);
    private static final int LINES_PER_WINDOW = 20;
    private static final long WINDOW_MS = 10_000;
    private static final int MAX_REASON_CHARS = 500;

    private long windowEndMs;
    private int lines;

    void closed(InboundConnection connection, String reason) {
        long now = Clock.SYSTEM.monotonicMs();
        if (now >= windowEndMs) {
            windowEndMs = now + WINDOW_MS;
            lines = 0;
        }
        if (++lines <= LINES_PER_WINDOW) {
            LOG.warn(
                    "Closed a connection from {} to {}. {}{}",
                    connection.address().getHostAddress(),
                    connection.listener().name(),
                    printable(reason),
                    lines == LINES_PER_WINDOW ? " More such lines are left out for a few seconds." : "");
        }
    }

    /** A reason may quote what the peer sent. */
    static String printable(String reason) {
        return SettingsException.oneLine(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)));
    }
}
