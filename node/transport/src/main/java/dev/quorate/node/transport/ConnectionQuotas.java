package dev.quorate.node.transport;

import dev.quorate.node.foundation.settings.ConnectionSettings;
import dev.quorate.node.foundation.settings.SettingsException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts connections against their limits. When all are taken, an idle connection makes way for a new one, so that
 * connections which merely stay open cannot keep a voter from coming back.
 */
final class ConnectionQuotas {
    private final int max;
    private final ConnectionSettings settings;
    private final Map<InetAddress, Integer> maxByAddress = new HashMap<>();
    private final Map<InetAddress, Integer> countByAddress = new HashMap<>();
    private final Map<String, Integer> countByListener = new HashMap<>();
    private final Set<InboundConnection> oldestFirst = new LinkedHashSet<>();

    ConnectionQuotas(int max, ConnectionSettings settings) {
        this.max = max;
        this.settings = settings;
        for (var override : settings.maxConnectionsPerIpOverrides().entrySet()) {
            try {
                maxByAddress.put(InetAddress.getByName(override.getKey()), override.getValue());
            } catch (UnknownHostException e) {
                throw new SettingsException(
                        "max.connections.per.ip.overrides names " + override.getKey()
                                + ", which does not resolve. Give an IP address.",
                        e);
            }
        }
    }

    /** Returns the reason for turning the connection away, or null once it is counted. */
    @Nullable
    String admit(InboundConnection connection) {
        InetAddress address = connection.address();
        int addressMax = maxByAddress.getOrDefault(address, settings.maxConnectionsPerIp());
        if (countByAddress.getOrDefault(address, 0) >= addressMax) {
            return "Its address has reached max.connections.per.ip, " + addressMax + ".";
        }
        OpenListener listener = connection.listener();
        if (countByListener.getOrDefault(listener.name(), 0) >= listener.maxConnections()) {
            return "The listener has reached its max.connections, " + listener.maxConnections() + ".";
        }
        if (oldestFirst.size() >= max && !evictOne()) {
            return "All " + max + " connections are busy. Raise max.connections or the heap.";
        }
        oldestFirst.add(connection);
        countByAddress.merge(address, 1, Integer::sum);
        countByListener.merge(listener.name(), 1, Integer::sum);
        return null;
    }

    void remove(InboundConnection connection) {
        if (oldestFirst.remove(connection)) {
            decrement(countByAddress, connection.address());
            decrement(countByListener, connection.listener().name());
        }
    }

    List<InboundConnection> all() {
        return new ArrayList<>(oldestFirst);
    }

    /** Newcomers go first if they are many, which is a flood; a few are probably about to send something. */
    private boolean evictOne() {
        InboundConnection longestIdle = null;
        InboundConnection oldestNewcomer = null;
        int newcomers = 0;
        for (InboundConnection connection : oldestFirst) {
            if (connection.isBeingServed()) {
                continue;
            }
            if (connection.isNewcomer() && newcomers++ == 0) {
                oldestNewcomer = connection;
            }
            if (longestIdle == null || connection.lastActiveMs() < longestIdle.lastActiveMs()) {
                longestIdle = connection;
            }
        }
        InboundConnection evicted = newcomers > max / 8 ? oldestNewcomer : longestIdle;
        if (evicted == null) {
            return false;
        }
        evicted.close("It is idle, and all " + max + " connections are taken. Raise max.connections or the heap.");
        remove(evicted);
        return true;
    }

    private static <K> void decrement(Map<K, Integer> counts, K key) {
        counts.computeIfPresent(key, (unused, count) -> count == 1 ? null : count - 1);
    }
}
