package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the voters and the bootstrap servers in turn who leads, for as long as this node knows no working leader. */
final class Discovery {
    private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);
    private static final int FIRST_COMPLAINT_MS = 10_000;
    private static final int COMPLAINT_INTERVAL_MS = 60_000;
    private static final int OWN_ADDRESS_ODDS = 4;

    private final Core core;
    private final Map<Endpoint, Reply> lastReplies = new HashMap<>();
    private long complainAt;
    private long nextAt;
    private int asked;
    private int turn;
    private boolean searching;

    Discovery(Core core) {
        this.core = core;
        turn = core.random.nextInt(1 << 16);
    }

    long poll() {
        if (core.leadership().hasLeader()) {
            searching = false;
            return Core.NEVER;
        }
        if (!searching) {
            searching = true;
            asked = 0;
            lastReplies.clear();
            complainAt = core.now + FIRST_COMPLAINT_MS;
            // A voter hears of a leader through its own pre-votes, or from that leader.
            nextAt = core.now + (core.isVoter() && core.fitness.mayVote() ? core.timeouts.fetchMs() : 0);
        }
        if (core.now >= nextAt) {
            List<Endpoint> endpoints = otherNodes(core);
            if (endpoints.isEmpty()) {
                if (!core.lists.isChanging()) {
                    return Core.NEVER;
                }
                complainIfDue(endpoints);
                return complainAt;
            }
            lastReplies.keySet().retainAll(endpoints);
            askNextFree(endpoints);
            complainIfDue(endpoints);
            // It does not wait for the answer, which a frozen node never gives.
            long pauseMs = core.peers.backoffMs(1 + asked++ / (2 * endpoints.size()));
            nextAt = core.now + 1 + pauseMs / 2 + core.random.nextLong(pauseMs / 2 + 1);
        }
        return nextAt;
    }

    private void askNextFree(List<Endpoint> endpoints) {
        for (int i = 0; i < endpoints.size(); i++) {
            Endpoint endpoint = endpoints.get(Math.floorMod(turn++, endpoints.size()));
            if (core.peers.freeAt(endpoint, Lane.FETCH) <= core.now && !skipsAsOwn(endpoint)) {
                // Every response is read for news of a leader, so this one is kept only for the log.
                core.peers.send(
                        ReplicaKey.NO_ID,
                        endpoint,
                        Lane.FETCH,
                        core.rivals.probeFor(endpoint),
                        reply -> lastReplies.put(endpoint, reply));
                return;
            }
        }
    }

    /** Each question to itself costs this node a new connection, so such an address has only an occasional turn. */
    private boolean skipsAsOwn(Endpoint endpoint) {
        Reply last = lastReplies.get(endpoint);
        return last != null && core.peers.isOwn(last.senderInfo()) && core.random.nextInt(OWN_ADDRESS_ODDS) != 0;
    }

    private void complainIfDue(List<Endpoint> endpoints) {
        if (core.now < complainAt) {
            return;
        }
        complainAt = core.now + COMPLAINT_INTERVAL_MS;
        List<String> findings = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            findings.add(endpoint.address() + " " + describe(lastReplies.get(endpoint)));
        }
        QuorumProblem change = core.lists.problem();
        LOG.warn(
                "Node {} finds no leader: {}. {}",
                core.self.id(),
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
        return core.peers.isOwn(reply.senderInfo()) ? "is this node" : "answers but does not lead";
    }

    /**
     * Every address that this node knows for another. It changes as bootstrap names are looked up, and one of theirs
     * may turn out to be this node's.
     */
    static List<Endpoint> otherNodes(Core core) {
        List<Endpoint> endpoints = new ArrayList<>();
        for (Voter voter : core.voters().voters()) {
            if (voter.id() != core.self.id() && !endpoints.contains(core.endpointOf(voter))) {
                endpoints.add(core.endpointOf(voter));
            }
        }
        core.bootstrap.addTo(endpoints);
        return endpoints;
    }
}
