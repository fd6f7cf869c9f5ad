package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import java.util.ArrayList;
import java.util.List;

/** Asks the voters and the bootstrap servers in turn who leads, for as long as this node knows no working leader. */
final class Discovery {
    private final Core core;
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
            // A voter's own pre-votes find a leader among the voters that it knows.
            nextAt = core.now + (core.mayStand() ? core.timeouts.fetchMs() : 0);
        }
        if (core.now >= nextAt) {
            List<Endpoint> endpoints = otherNodes(core);
            if (endpoints.isEmpty()) {
                return Core.NEVER;
            }
            askNextFree(endpoints);
            // It does not wait for the answer, which a frozen node never gives.
            long pauseMs = core.peers.backoffMs(1 + asked++ / (2 * endpoints.size()));
            nextAt = core.now + 1 + pauseMs / 2 + core.random.nextLong(pauseMs / 2 + 1);
        }
        return nextAt;
    }

    private void askNextFree(List<Endpoint> endpoints) {
        for (int i = 0; i < endpoints.size(); i++) {
            Endpoint endpoint = endpoints.get(Math.floorMod(turn++, endpoints.size()));
            if (core.peers.freeAt(endpoint, Lane.FETCH) <= core.now) {
                // Every response is read for news of a leader, so nothing is left to do with this one.
                core.peers.send(ReplicaKey.NO_ID, endpoint, Lane.FETCH, Peers.PROBE, reply -> {});
                return;
            }
        }
    }

    /** Every address that this node knows for another. */
    static List<Endpoint> otherNodes(Core core) {
        List<Endpoint> endpoints = new ArrayList<>();
        for (Voter voter : core.voters().voters()) {
            if (voter.id() != core.self.id() && !endpoints.contains(core.endpointOf(voter))) {
                endpoints.add(core.endpointOf(voter));
            }
        }
        for (Endpoint server : core.config.bootstrapServers()) {
            if (!endpoints.contains(server) && !core.config.endpoints().contains(server)) {
                endpoints.add(server);
            }
        }
        return endpoints;
    }
}
