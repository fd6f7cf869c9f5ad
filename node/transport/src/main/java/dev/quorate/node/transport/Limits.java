package dev.quorate.node.transport;

import dev.quorate.node.foundation.settings.ConnectionSettings;

/**
 * What the connections of one event loop may hold. The defaults are shares of the heap.
 *
 * @param requestBytes for large requests, from their first byte until their reply
 * @param replyBytes for replies that their readers have not yet taken
 * @param stallMs the time that a request has to arrive in, and that a reply may go unread
 * @param contendedStallMs the longest pause within a request while others wait for memory
 */
record Limits(
        int frameBytes, long requestBytes, long replyBytes, int connections, long stallMs, long contendedStallMs) {
    /** Requests up to this size never wait for memory. Votes, fetches and heartbeats are far smaller. */
    static final int SMALL_FRAME_BYTES = 8 * 1024;

    static final int READ_BYTES = 16 * 1024;

    /** A small request, and what one more read brings in after a small request's worth of backlog. */
    private static final int CONNECTION_BYTES = 2 * SMALL_FRAME_BYTES + READ_BYTES;

    private static final long STALL_MS = 30_000;
    private static final long CONTENDED_STALL_MS = 2_000;

    /** A process with several loops divides the memory between them. */
    static Limits of(ConnectionSettings settings, long heapBytes, int loops) {
        long requestBytes = settings.maxQueuedRequestBytes().orElse(heapBytes / 8);
        return new Limits(
                (int) Math.min(settings.maxRequestBytes(), requestBytes),
                requestBytes / loops,
                heapBytes / 4 / loops,
                (int) Math.min(settings.maxConnections(), heapBytes / 4 / loops / CONNECTION_BYTES),
                STALL_MS,
                CONTENDED_STALL_MS);
    }
}
