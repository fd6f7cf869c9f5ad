package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Requests in flight: at most one on each lane to each endpoint, so a silent peer makes no queue grow. */
final class Peers {
    private static final int FOREIGN_PEER_PAUSE_MS = 2000;

    /** Asks any node for its epoch and leader. No epoch 0 has a leader, so this is always refused and never parked. */
    static final RaftRequest.Fetch PROBE = new RaftRequest.Fetch(0, ReplicaKey.ANONYMOUS, LogPosition.ZERO, -1, 0, 1);

    private static final class Link {
        final Map<Lane, Boolean> busy = new EnumMap<>(Lane.class);
        long pausedUntil;
    }

    private final Core core;
    private final Map<Endpoint, Link> links = new HashMap<>();
    private final IdentityHashMap<Outbound, Consumer<Reply>> inFlight = new IdentityHashMap<>();

    Peers(Core core) {
        this.core = core;
    }

    /** When a request may next be sent: {@link Core#NEVER} while one is in flight, since its end brings a poll. */
    long freeAt(Endpoint endpoint, Lane lane) {
        Link link = link(endpoint);
        return link.busy.containsKey(lane) ? Core.NEVER : link.pausedUntil;
    }

    void send(int peerId, Endpoint endpoint, Lane lane, RaftRequest request, Consumer<Reply> whenDone) {
        Invariant.check(link(endpoint).busy.put(lane, true) == null, "one request at a time on a lane");
        int timeoutMs = (int) Math.min(Integer.MAX_VALUE, core.timeouts.requestMs() + parkedMs(request));
        Outbound outbound = new Outbound(peerId, endpoint, lane, request, core.stamp(), timeoutMs);
        inFlight.put(outbound, whenDone);
        core.outbox.send(outbound);
    }

    /** Frees the lane, and returns whoever waits for the reply. */
    Consumer<Reply> finish(Outbound outbound) {
        link(outbound.endpoint()).busy.remove(outbound.lane());
        return Objects.requireNonNull(inFlight.remove(outbound), "a request ends once");
    }

    /** A peer of another cluster or history will not change its mind soon. */
    void pause(Endpoint endpoint) {
        link(endpoint).pausedUntil = core.now + FOREIGN_PEER_PAUSE_MS;
    }

    /** The pause after so many failures in a row. */
    long backoffMs(int failures) {
        long first = Math.max(1, core.timeouts.retryBackoffMs());
        return Math.min(first << Math.min(failures - 1, 8), Math.max(first, core.timeouts.fetchMs() / 2));
    }

    private static long parkedMs(RaftRequest request) {
        if (request instanceof RaftRequest.Fetch fetch) {
            return fetch.maxWaitMs();
        }
        return request instanceof RaftRequest.AddVoter add ? add.timeoutMs() : 0;
    }

    private Link link(Endpoint endpoint) {
        return links.computeIfAbsent(endpoint, unused -> new Link());
    }
}
