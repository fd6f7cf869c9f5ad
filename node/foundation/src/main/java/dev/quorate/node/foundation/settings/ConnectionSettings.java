package dev.quorate.node.foundation.settings;

import java.util.Collections;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * Limits on connections and on what they may hold.
 *
 * @param maxQueuedRequestBytes empty unless the user set a cap; the transport then picks one that fits the heap
 * @param maxConnectionsPerIpOverrides by host name or address, as written
 * @param maxIdleMs negative for no limit
 * @param sendBufferBytes empty for the operating system's choice, and likewise {@code receiveBufferBytes}
 */
public record ConnectionSettings(
        int maxRequestBytes,
        OptionalLong maxQueuedRequestBytes,
        int maxConnections,
        int maxConnectionsPerIp,
        Map<String, Integer> maxConnectionsPerIpOverrides,
        long maxIdleMs,
        long setupTimeoutMs,
        int listenBacklog,
        OptionalInt sendBufferBytes,
        OptionalInt receiveBufferBytes) {
    private static final String OVERRIDES = "max.connections.per.ip.overrides";

    static ConnectionSettings read(RawSettings raw) {
        int maxRequestBytes = raw.intValue("socket.request.max.bytes", 100 << 20, 1);
        long queuedBytes = raw.longValue("queued.max.request.bytes", -1, Long.MIN_VALUE);
        if (queuedBytes > 0 && queuedBytes < maxRequestBytes) {
            throw raw.invalid(
                    "queued.max.request.bytes",
                    "It must hold one request: raise it to " + maxRequestBytes
                            + ", or lower socket.request.max.bytes.");
        }
        return new ConnectionSettings(
                maxRequestBytes,
                queuedBytes > 0 ? OptionalLong.of(queuedBytes) : OptionalLong.empty(),
                raw.intValue("max.connections", Integer.MAX_VALUE, 0),
                raw.intValue("max.connections.per.ip", Integer.MAX_VALUE, 0),
                overrides(raw),
                raw.longValue("connections.max.idle.ms", 600_000, Long.MIN_VALUE),
                raw.longValue("socket.connection.setup.timeout.ms", 10_000, 1),
                raw.intValue("socket.listen.backlog.size", 1024, 1),
                bufferSize(raw, "socket.send.buffer.bytes"),
                bufferSize(raw, "socket.receive.buffer.bytes"));
    }

    private static OptionalInt bufferSize(RawSettings raw, String key) {
        int bytes = raw.intValue(key, -1, -1);
        return bytes > 0 ? OptionalInt.of(bytes) : OptionalInt.empty();
    }

    private static Map<String, Integer> overrides(RawSettings raw) {
        var limits = new TreeMap<String, Integer>();
        for (String item : raw.list(OVERRIDES)) {
            int colon = item.lastIndexOf(':');
            OptionalLong limit = RawSettings.parse(item.substring(colon + 1), 0, Integer.MAX_VALUE);
            if (colon <= 0 || limit.isEmpty()) {
                throw raw.invalid(OVERRIDES, "Write each one as HOST:COUNT.");
            }
            limits.put(item.substring(0, colon).strip(), (int) limit.getAsLong());
        }
        return Collections.unmodifiableMap(limits);
    }
}
