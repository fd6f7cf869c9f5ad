package dev.quorate.node.transport;

import java.util.LinkedHashMap;
import java.util.Map;

/** Bounds the replies that wait for their readers, by dropping the reader that has gone longest without taking any. */
final class UnreadReplies {
    private final long cap;
    private final Map<InboundConnection, Integer> stalestFirst = new LinkedHashMap<>();
    private long total;

    UnreadReplies(long cap) {
        this.cap = cap;
    }

    void add(InboundConnection connection, int bytes) {
        while (total + bytes > cap && !stalestFirst.isEmpty()) {
            InboundConnection stalest = stalestFirst.keySet().iterator().next();
            remove(stalest);
            stalest.close("It is slow to read its reply, and unread replies have reached " + cap + " bytes.");
        }
        stalestFirst.put(connection, bytes);
        total += bytes;
    }

    void noteProgress(InboundConnection connection) {
        Integer bytes = stalestFirst.remove(connection);
        if (bytes != null) {
            stalestFirst.put(connection, bytes);
        }
    }

    void remove(InboundConnection connection) {
        Integer bytes = stalestFirst.remove(connection);
        if (bytes != null) {
            total -= bytes;
        }
    }
}
