package dev.quorate.raft.peers;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Outbound;
import dev.quorate.raft.Outbound.Failure;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.Outbox;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.Invariant;
import dev.quorate.raft.state.LocalReplica;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Requests in flight: at most one on each lane to each endpoint, so a silent peer makes no queue grow. It also sees to
 * it that an answer is credited only to the node that gave it.
 */
public final class Peers {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final int FOREIGN_PEER_PAUSE_MS = 2000;
    private static final int COMPLAINT_INTERVAL_MS = 60_000;

    /** Asks any node for its epoch and leader. No epoch 0 has a leader, so this is always refused and never parked. */
    public static final RaftRequest.Fetch PROBE =
            new RaftRequest.Fetch(0, ReplicaKey.ANONYMOUS, LogPosition.ZERO, -1, 0, 1);

    private record InFlight(Outbound outbound, Consumer<Reply> whenDone) {}

    private static final class Link {
        final Map<Lane, InFlight> busy = new EnumMap<>(Lane.class);
        long pausedUntil;
        long complainAt;
    }

    private final Clock clock;
    private final LocalReplica self;
    private final AdaptiveTimeouts adaptive;
    private final Outbox outbox;
    private final Supplier<SenderInfo> ownInfo;
    private final BootstrapServers bootstrap;
    private final Map<Endpoint, Link> links = new HashMap<>();
    private final Set<Integer> runningQuorate = new HashSet<>();

    public Peers(
            Clock clock, LocalReplica self, AdaptiveTimeouts adaptive, Outbox outbox, Supplier<SenderInfo> ownInfo) {
        this.clock = clock;
        this.self = self;
        this.adaptive = adaptive;
        this.outbox = outbox;
        this.ownInfo = ownInfo;
        bootstrap = new BootstrapServers(clock, outbox, self.config());
    }

    /** When a request may next be sent: {@link Clock#NEVER} while one is in flight, since its end brings a poll. */
    public long freeAt(Endpoint endpoint, Lane lane) {
        Link link = link(endpoint);
        return link.busy.containsKey(lane) ? Clock.NEVER : link.pausedUntil;
    }

    /** Without a peer's id, a request to a voter's endpoint is meant for that voter. */
    public void send(int peerId, Endpoint endpoint, Lane lane, RaftRequest request, Consumer<Reply> whenDone) {
        int timeoutMs = (int) Math.min(Integer.MAX_VALUE, adaptive.requestMs() + parkedMs(request));
        int addressee = peerId == ReplicaKey.NO_ID ? voterAt(endpoint) : peerId;
        Outbound outbound = new Outbound(addressee, endpoint, lane, request, ownInfo.get(), timeoutMs);
        InFlight earlier = link(endpoint).busy.put(lane, new InFlight(outbound, whenDone));
        Invariant.check(earlier == null, "one request at a time on a lane");
        outbox.send(outbound);
    }

    public void send(Voter voter, Lane lane, RaftRequest request, Consumer<Reply> whenDone) {
        send(voter.id(), self.endpointOf(voter), lane, request, whenDone);
    }

    /**
     * For a request that goes once to each of some voters, on the election lane. Takes those whose lane is free out of
     * the list, and has each of them asked. Returns when to try the rest.
     */
    public long askEach(List<Voter> unasked, Consumer<Voter> ask) {
        long next = Clock.NEVER;
        for (Iterator<Voter> remaining = unasked.iterator(); remaining.hasNext(); ) {
            Voter voter = remaining.next();
            long freeAt = freeAt(self.endpointOf(voter), Lane.ELECTION);
            if (freeAt > clock.now()) {
                next = Math.min(next, freeAt);
            } else {
                remaining.remove();
                ask.accept(voter);
            }
        }
        return next;
    }

    /** A pre-vote in epoch 0, which nobody grants. Unlike {@link #PROBE}, it shows that the sender counts on that voter. */
    public RaftRequest voteProbe(Voter voter) {
        return new RaftRequest.Vote(0, self.key(), voter.key(), LogPosition.ZERO, /* preVote= */ true);
    }

    /**
     * Every address that this node knows for another. It changes as bootstrap names are looked up, and one of theirs
     * may turn out to be this node's.
     */
    public List<Endpoint> otherNodes() {
        List<Endpoint> endpoints = new ArrayList<>();
        addOthers(self.voters(), endpoints);
        bootstrap.addTo(endpoints);
        return endpoints;
    }

    /** Adds the addresses of these voters, but for this node's own and those that are in the list already. */
    public void addOthers(VoterSet voters, List<Endpoint> endpoints) {
        for (Voter voter : voters.voters()) {
            if (voter.id() != self.id() && !endpoints.contains(self.endpointOf(voter))) {
                endpoints.add(self.endpointOf(voter));
            }
        }
    }

    public void onResolved(Endpoint server, List<String> addresses) {
        bootstrap.onResolved(server, addresses, this::forget);
    }

    /** Has the bootstrap names looked up, if that is due. */
    public void poll() {
        bootstrap.poll();
    }

    private int voterAt(Endpoint endpoint) {
        for (Voter voter : self.voters().voters()) {
            if (voter.id() != self.id() && self.endpointOf(voter).equals(endpoint)) {
                return voter.id();
            }
        }
        return ReplicaKey.NO_ID;
    }

    /** Frees the lane, and returns whoever waits for the reply. */
    @SuppressWarnings("ReferenceEquality") // A retry equals the request before it.
    public Consumer<Reply> finish(Outbound outbound) {
        InFlight ended = link(outbound.endpoint()).busy.remove(outbound.lane());
        Invariant.check(ended != null && ended.outbound() == outbound, "a request ends once");
        return Objects.requireNonNull(ended).whenDone();
    }

    /**
     * What an answer is worth to whoever asked. When nodes restart on each other's addresses, a name leads to the wrong
     * one for a while. Its answer would let one node count twice, and the connection would outlive the stale name.
     */
    public Reply credit(Outbound outbound, RaftResponse response, SenderInfo senderInfo) {
        ControllerInfo controller = senderInfo.controller();
        int peerId = outbound.peerId();
        if (peerId == ReplicaKey.NO_ID) {
            return creditBootstrapServer(outbound, response, senderInfo);
        }
        if (controller != null && controller.nodeId() != peerId) {
            hangUp(
                    outbound,
                    controller.incarnation() == self.incarnation() ? "this node" : "node " + controller.nodeId());
            return Reply.failed(outbound.request(), Failure.WRONG_NODE);
        }
        Reply reply = new Reply(response, senderInfo, null);
        if (controller == null && response.error() == RaftError.INVALID_VOTER_KEY) {
            hangUp(outbound, "another node, or one with another directory");
        } else if (controller == null && reply.deniesLeading()) {
            // A stock node does not say who it is, so this may or may not be the leader that was meant.
            outbox.hangUp(outbound);
        }
        if (senderInfo.diskState() != SenderInfo.DiskState.UNSTATED) {
            runningQuorate.add(peerId);
        } else if (response.leadership().epoch() >= 0) {
            runningQuorate.remove(peerId);
        }
        return reply;
    }

    private Reply creditBootstrapServer(Outbound outbound, RaftResponse response, SenderInfo senderInfo) {
        bootstrap.onAnswer(outbound.endpoint());
        if (isOwn(senderInfo) || senderInfo.diskState() == SenderInfo.DiskState.EMPTY) {
            // The name may be a stale one, or a load balancer's, and lead to a node with a log when it is dialled
            // again.
            outbox.hangUp(outbound);
        }
        return bootstrap.mayHideOthers(outbound.endpoint())
                ? Reply.failed(outbound.request(), Failure.UNREACHABLE)
                : new Reply(response, senderInfo, null);
    }

    public boolean isOwn(SenderInfo senderInfo) {
        ControllerInfo controller = senderInfo.controller();
        return controller != null && controller.nodeId() == self.id() && controller.incarnation() == self.incarnation();
    }

    /** False of a node that has not answered yet. */
    public boolean isKnownToRunQuorate(int nodeId) {
        return runningQuorate.contains(nodeId);
    }

    /**
     * How long this leader may be silent, before any slack. Stock Kafka is built and tuned for pauses that Quorate
     * would take for a failure, and its followers would wait them out.
     */
    public long leaderSilenceMs(int leaderId) {
        return isKnownToRunQuorate(leaderId)
                ? self.timeouts().fetchMs()
                : self.timeouts().stockFetchMs();
    }

    private void hangUp(Outbound outbound, String whoAnswers) {
        outbox.hangUp(outbound);
        Link link = link(outbound.endpoint());
        if (clock.now() >= link.complainAt) {
            link.complainAt = clock.now() + COMPLAINT_INTERVAL_MS;
            LOG.warn(
                    "Node {} looks for node {} at {}, and reaches {}. It will look the name up again. If this lasts,"
                            + " check the name's records and that node's advertised.listeners.",
                    self.id(),
                    outbound.peerId(),
                    outbound.endpoint().address(),
                    whoAnswers);
        }
    }

    /** A peer of another cluster or history will not change its mind soon, but its name may move on. */
    public void backOffFrom(Outbound outbound) {
        outbox.hangUp(outbound);
        link(outbound.endpoint()).pausedUntil = clock.now() + FOREIGN_PEER_PAUSE_MS;
    }

    /** For an address that its name has lost. */
    private void forget(Endpoint endpoint) {
        Link link = links.get(endpoint);
        if (link != null && link.busy.isEmpty()) {
            links.remove(endpoint);
        }
    }

    /** The pause after so many failures in a row. */
    public long backoffMs(int failures) {
        long first = Math.max(1, self.timeouts().retryBackoffMs());
        return Math.min(
                first << Math.min(failures - 1, 8),
                Math.max(first, self.timeouts().fetchMs() / 2));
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
