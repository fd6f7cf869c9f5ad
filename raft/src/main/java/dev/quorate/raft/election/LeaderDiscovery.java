package dev.quorate.raft.election;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.QuorumProblem;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.history.RivalHistories;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.repair.DiskStatus;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.VoterLists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the voters and the bootstrap servers in turn who leads, for as long as this node knows no working leader. */
public final class LeaderDiscovery {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderDiscovery.class);
    private static final int FIRST_COMPLAINT_MS = 10_000;
    private static final int COMPLAINT_INTERVAL_MS = 60_000;
    private static final int OWN_ADDRESS_ODDS = 4;

    private final Roles roles;
    private final Clock clock;
    private final LocalReplica self;
    private final VoterLists lists;
    private final RivalHistories rivals;
    private final DiskStatus disk;
    private final Peers peers;
    private final RandomGenerator random;
    private final Map<Endpoint, Reply> lastReplies = new HashMap<>();
    private long complainAt;
    private long nextAt;
    private int asked;
    private int turn;
    private boolean searching;

    public LeaderDiscovery(
            Roles roles,
            Clock clock,
            LocalReplica self,
            VoterLists lists,
            RivalHistories rivals,
            DiskStatus disk,
            Peers peers,
            RandomGenerator random) {
        this.roles = roles;
        this.clock = clock;
        this.self = self;
        this.lists = lists;
        this.rivals = rivals;
        this.disk = disk;
        this.peers = peers;
        this.random = random;
        turn = random.nextInt(1 << 16);
    }

    public long poll() {
        if (roles.leadership().hasLeader()) {
            searching = false;
            return Clock.NEVER;
        }
        if (!searching) {
            searching = true;
            asked = 0;
            lastReplies.clear();
            complainAt = clock.now() + FIRST_COMPLAINT_MS;
            // A voter hears of a leader through its own pre-votes, or from that leader.
            nextAt = clock.now()
                    + (self.isVoter() && disk.isIntact() ? self.timeouts().fetchMs() : 0);
        }
        if (clock.now() >= nextAt) {
            List<Endpoint> endpoints = whomToAsk();
            if (endpoints.isEmpty()) {
                if (!lists.isChanging()) {
                    return Clock.NEVER;
                }
                complainIfDue(endpoints);
                return complainAt;
            }
            lastReplies.keySet().retainAll(endpoints);
            askNextFree(endpoints);
            complainIfDue(endpoints);
            // It does not wait for the answer, which a frozen node never gives.
            long pauseMs = peers.backoffMs(1 + asked++ / (2 * endpoints.size()));
            nextAt = clock.now() + 1 + pauseMs / 2 + random.nextLong(pauseMs / 2 + 1);
        }
        return nextAt;
    }

    /**
     * After an upgrade to a dynamic quorum, a static list serves in place of bootstrap servers, as in Kafka. The voters in
     * this node's log may all have left.
     */
    private List<Endpoint> whomToAsk() {
        List<Endpoint> endpoints = peers.otherNodes();
        if (self.config().bootstrapServers().isEmpty()) {
            peers.addOthers(self.config().staticVoters(), endpoints);
        }
        return endpoints;
    }

    private void askNextFree(List<Endpoint> endpoints) {
        for (int i = 0; i < endpoints.size(); i++) {
            Endpoint endpoint = endpoints.get(Math.floorMod(turn++, endpoints.size()));
            if (peers.freeAt(endpoint, Lane.FETCH) <= clock.now() && !skipsAsOwn(endpoint)) {
                // Every response is read for news of a leader, so this one is kept only for the log.
                peers.send(
                        ReplicaKey.NO_ID,
                        endpoint,
                        Lane.FETCH,
                        rivals.probeFor(endpoint),
                        reply -> lastReplies.put(endpoint, reply));
                return;
            }
        }
    }

    /** Each question to itself costs this node a new connection, so such an address has only an occasional turn. */
    private boolean skipsAsOwn(Endpoint endpoint) {
        Reply last = lastReplies.get(endpoint);
        return last != null && peers.isOwn(last.senderInfo()) && random.nextInt(OWN_ADDRESS_ODDS) != 0;
    }

    private void complainIfDue(List<Endpoint> endpoints) {
        if (clock.now() < complainAt) {
            return;
        }
        complainAt = clock.now() + COMPLAINT_INTERVAL_MS;
        List<String> findings = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            findings.add(endpoint.address() + " " + describe(lastReplies.get(endpoint)));
        }
        QuorumProblem change = lists.problem();
        LOG.warn(
                "Node {} finds no leader: {}. {}",
                self.id(),
                findings.isEmpty() ? "it knows of no other node" : String.join(", ", findings),
                change == null
                        ? "Check these addresses, and that a majority of the voters is running."
                        : change.explanation());
    }

    private String describe(@Nullable Reply reply) {
        if (reply == null) {
            return "has not answered";
        }
        if (reply.failure() != null) {
            return reply.describeSilence();
        }
        return peers.isOwn(reply.senderInfo()) ? "is this node" : "answers but does not lead";
    }
}
