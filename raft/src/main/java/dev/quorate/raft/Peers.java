package dev.quorate.raft;

import dev.quorate.raft.Outbound.Failure;
import dev.quorate.raft.Outbound.Lane;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Requests in flight: at most one on each lane to each endpoint, so a silent peer makes no queue grow. It also sees to
 * it that an answer is credited only to the node that gave it.
 */
final class Peers {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final int FOREIGN_PEER_PAUSE_MS = 2000;
    private static final int COMPLAINT_INTERVAL_MS = 60_000;

    /** Asks any node for its epoch and leader. No epoch 0 has a leader, so this is always refused and never parked. */
    static final RaftRequest.Fetch PROBE = new RaftRequest.Fetch(0, ReplicaKey.ANONYMOUS, LogPosition.ZERO, -1, 0, 1);

    private static final class Link {
        final Map<Lane, Boolean> busy = new EnumMap<>(Lane.class);
        long pausedUntil;
        long complainAt;
    }

    private final Core core;
    private final Map<Endpoint, Link> links = new HashMap<>();
    private final IdentityHashMap<Outbound, Consumer<Reply>> inFlight = new IdentityHashMap<>();
    private final Set<Integer> runningQuorate = new HashSet<>();

    Peers(Core core) {
        this.core = core;
    }

    /** When a request may next be sent: {@link Core#NEVER} while one is in flight, since its end brings a poll. */
    long freeAt(Endpoint endpoint, Lane lane) {
        Link link = link(endpoint);
        return link.busy.containsKey(lane) ? Core.NEVER : link.pausedUntil;
    }

    /** Without a peer's id, a request to a voter's endpoint is meant for that voter. */
    void send(int peerId, Endpoint endpoint, Lane lane, RaftRequest request, Consumer<Reply> whenDone) {
        Invariant.check(link(endpoint).busy.put(lane, true) == null, "one request at a time on a lane");
        int timeoutMs = (int) Math.min(Integer.MAX_VALUE, core.patience.requestMs() + parkedMs(request));
        int addressee = peerId == ReplicaKey.NO_ID ? voterAt(endpoint) : peerId;
        Outbound outbound = new Outbound(addressee, endpoint, lane, request, core.senderInfo(), timeoutMs);
        inFlight.put(outbound, whenDone);
        core.outbox.send(outbound);
    }

    private int voterAt(Endpoint endpoint) {
        for (Voter voter : core.voters().voters()) {
            if (voter.id() != core.self.id() && core.endpointOf(voter).equals(endpoint)) {
                return voter.id();
            }
        }
        return ReplicaKey.NO_ID;
    }

    /** Frees the lane, and returns whoever waits for the reply. */
    Consumer<Reply> finish(Outbound outbound) {
        link(outbound.endpoint()).busy.remove(outbound.lane());
        return Objects.requireNonNull(inFlight.remove(outbound), "a request ends once");
    }

    /**
     * What an answer is worth to whoever asked. When nodes restart on each other's addresses, a name leads to the wrong
     * one for a while. Its answer would let one node count twice, and the connection would outlive the stale name.
     */
    Reply credit(Outbound outbound, RaftResponse response, SenderInfo senderInfo) {
        ControllerInfo controller = senderInfo.controller();
        int peerId = outbound.peerId();
        if (peerId == ReplicaKey.NO_ID) {
            return creditBootstrapServer(outbound, response, senderInfo);
        }
        if (controller != null && controller.nodeId() != peerId) {
            hangUp(
                    outbound,
                    controller.incarnation() == core.incarnation ? "this node" : "node " + controller.nodeId());
            return Reply.failed(outbound.request(), Failure.WRONG_NODE);
        }
        if (controller == null && response.error() == RaftError.INVALID_VOTER_KEY) {
            hangUp(outbound, "another node, or one with another directory");
        } else if (controller == null && Fetcher.deniesLeading(response)) {
            // A stock node does not say who it is, so this may or may not be the leader that was meant.
            core.outbox.hangUp(outbound);
        }
        if (senderInfo.diskState() != SenderInfo.DiskState.UNSTATED) {
            runningQuorate.add(peerId);
        } else if (response.leadership().epoch() >= 0) {
            runningQuorate.remove(peerId);
        }
        if (controller == null && response.leadership().epoch() >= 0) {
            core.vouching.onPeerWithoutStanding(peerId);
        }
        return new Reply(response, senderInfo, null);
    }

    private Reply creditBootstrapServer(Outbound outbound, RaftResponse response, SenderInfo senderInfo) {
        core.bootstrap.onAnswer(outbound.endpoint());
        if (isOwn(senderInfo)) {
            // It may be a second name of this node, a stale one, or a load balancer's.
            core.outbox.hangUp(outbound);
        }
        return core.bootstrap.mayHideOthers(outbound.endpoint())
                ? Reply.failed(outbound.request(), Failure.UNREACHABLE)
                : new Reply(response, senderInfo, null);
    }

    boolean isOwn(SenderInfo senderInfo) {
        ControllerInfo controller = senderInfo.controller();
        return controller != null
                && controller.nodeId() == core.self.id()
                && controller.incarnation() == core.incarnation;
    }

    /** False of a node that has not answered yet. */
    boolean isKnownToRunQuorate(int nodeId) {
        return runningQuorate.contains(nodeId);
    }

    private void hangUp(Outbound outbound, String whoAnswers) {
        core.outbox.hangUp(outbound);
        Link link = link(outbound.endpoint());
        if (core.now >= link.complainAt) {
            link.complainAt = core.now + COMPLAINT_INTERVAL_MS;
            LOG.warn(
                    "Node {} looks for node {} at {}, and reaches {}. It will look the name up again. If this lasts,"
                            + " check the name's records and that node's advertised.listeners.",
                    core.self.id(),
                    outbound.peerId(),
                    outbound.endpoint().address(),
                    whoAnswers);
        }
    }

    /** A peer of another cluster or history will not change its mind soon, but its name may move on. */
    void shun(Outbound outbound) {
        core.outbox.hangUp(outbound);
        link(outbound.endpoint()).pausedUntil = core.now + FOREIGN_PEER_PAUSE_MS;
    }

    /** For an address that its name has lost. */
    void forget(Endpoint endpoint) {
        Link link = links.get(endpoint);
        if (link != null && link.busy.isEmpty()) {
            links.remove(endpoint);
        }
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
